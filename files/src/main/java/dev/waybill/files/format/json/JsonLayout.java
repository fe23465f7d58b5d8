package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.files.format.json.value.RecordParser;
import java.io.IOException;
import java.util.regex.Pattern;

/** How a file sets out its records. */
enum JsonLayout {
  /** A line is a record, so a bad one does not harm the next. */
  LINES("JSON Lines"),
  ARRAY("a JSON array"),
  /** Values that span lines or share one, with nothing but space between them. */
  SEQUENCE("JSON values, one after another");

  /** How much of a file tells its layout. */
  static final int HEAD_BYTES = 64 << 10;

  private static final Pattern ARRAY_OF_OBJECTS = Pattern.compile("\\s*\\[\\s*[{\\]]");
  private static final Pattern OBJECT_LINE = Pattern.compile("[\\r\\n]\\{[^\\r\\n]*}");
  private static final Pattern LONE_BRACE = Pattern.compile("\\s*\\{[ \\t]*[\\r\\n]");

  final String description;

  JsonLayout(String description) {
    this.description = description;
  }

  /** Tells the layout from the start of a file. */
  static JsonLayout of(byte[] bytes, int length) {
    String head = new String(bytes, 0, length, ISO_8859_1);
    if (ARRAY_OF_OBJECTS.matcher(head).lookingAt()) {
      return ARRAY;
    }
    boolean array = head.stripLeading().startsWith("[");
    boolean oneLine = head.strip().lines().count() == 1;
    int values = 0;
    try (JsonParser parser = RecordParser.JSON.createParser(bytes, 0, length)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        int line = parser.currentTokenLocation().getLineNr();
        parser.skipChildren();
        if (parser.currentTokenLocation().getLineNr() > line) {
          return array ? ARRAY : SEQUENCE;
        }
        values++;
      }
    } catch (IOException e) {
      // A bad record, or merely the end of the head. Later lines tell what was meant.
      if (values == 0 && !array && !oneLine && head.contains("{")) {
        return !LONE_BRACE.matcher(head).lookingAt() && OBJECT_LINE.matcher(head).find()
            ? LINES
            : SEQUENCE;
      }
    }
    if (array) {
      return values == 0 || oneLine ? ARRAY : LINES;
    }
    return oneLine && values > 1 ? SEQUENCE : LINES;
  }
}
