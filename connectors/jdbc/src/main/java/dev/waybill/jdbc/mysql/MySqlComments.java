package dev.waybill.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Comments as the server keeps them. That of a DATETIME column which was made for instants ends
 * with their time zone, as the type has none.
 */
final class MySqlComments {
  private static final int LONGEST = 1024;
  private static final Pattern ZONE = Pattern.compile("\\[instants in ([^\\]]+)\\]$");

  private MySqlComments() {}

  /** A text as it is stored. The server would turn an emoji into a question mark. */
  static String stored(String text) {
    return stored(text, LONGEST);
  }

  private static String stored(String text, int room) {
    String spelled =
        text.codePoints()
            .mapToObj(
                point ->
                    Character.isBmpCodePoint(point)
                        ? Character.toString(point)
                        : "<U+%X>".formatted(point))
            .collect(joining());
    return spelled.length() <= room ? spelled : Texts.shorten(spelled, room - "...".length());
  }

  /** What follows a definition to give it a comment; empty for none. */
  static String clause(MySql database, @Nullable String text) {
    return text == null ? "" : " COMMENT " + database.literal(stored(text));
  }

  static String clause(MySql database, Column column) {
    String text = column.comment();
    if (column.type().kind() != TypeKind.TIMESTAMPTZ) {
      return clause(database, text);
    }
    String note = "[instants in " + database.zoneName() + "]";
    return clause(
        database, text == null ? note : stored(text, LONGEST - note.length() - 1) + " " + note);
  }

  /** The name of the zone that a comment ends with; null if it has none. */
  static @Nullable String zoneIn(String comment) {
    Matcher zone = ZONE.matcher(comment);
    return zone.find() ? zone.group(1) : null;
  }
}
