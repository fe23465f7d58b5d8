package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.RecordParser;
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
    Brackets brackets = new Brackets();
    RecordParser parser = new RecordParser(bytes, length);
    for (int at = 0; at < length; ) {
      if (" \t\r\n".indexOf(bytes[at]) >= 0) {
        at++;
        continue;
      }
      int found = brackets.endOfValue(bytes, at, length);
      int end = found == Brackets.NOT_YET ? length : found;
      if (!isJson(parser, at, end)) {
        // A bad record, or merely the end of the head. Later lines tell what was meant.
        if (values == 0 && !array && !oneLine && head.contains("{")) {
          if (length >= HEAD_BYTES && isUnfinished(parser, at, head.lastIndexOf('\n'))) {
            return SEQUENCE;
          }
          return !LONE_BRACE.matcher(head).lookingAt() && OBJECT_LINE.matcher(head).find()
              ? LINES
              : SEQUENCE;
        }
        break;
      }
      if (brackets.lineBreaks() > 0) {
        return array ? ARRAY : SEQUENCE;
      }
      values++;
      at = end;
    }
    if (array) {
      return values == 0 || oneLine ? ARRAY : LINES;
    }
    return oneLine && values > 1 ? SEQUENCE : LINES;
  }

  /** Whether the lines up to an index are the sound start of one value, and more than two. */
  private static boolean isUnfinished(RecordParser parser, int from, int to) {
    try {
      parser.add(from, Math.max(from, to), 0);
      return false;
    } catch (BadRecordException e) {
      return e.fault() == BadRecordException.Fault.UNFINISHED && e.linesBefore() > 1;
    }
  }

  private static boolean isJson(RecordParser parser, int from, int to) {
    try {
      parser.add(from, to, 0);
      return true;
    } catch (BadRecordException e) {
      return e.fault() == BadRecordException.Fault.CONTENT;
    }
  }
}
