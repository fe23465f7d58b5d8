package dev.waybill.files.format.json.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import java.io.ByteArrayOutputStream;

/** Holds the JSON text of one value at a time, and lends it without a copy. */
public final class JsonBuffer extends ByteArrayOutputStream {
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final int LONGEST_EXCERPT = 400;

  /** A value as a message shows it. */
  public static String quote(JsonRecords records, int value) {
    JsonBuffer buffer = new JsonBuffer();
    buffer.hold(records, value);
    return Texts.quote(new String(buffer.buf, 0, Math.min(buffer.count, LONGEST_EXCERPT), UTF_8));
  }

  /** Replaces the content, and returns an array that starts with it. */
  public byte[] hold(JsonRecords records, int value) {
    reset();
    append(records, value);
    return buf;
  }

  void append(byte[] bytes, int from, int to, boolean quoted) {
    if (quoted) {
      write('"');
    }
    write(bytes, from, to - from);
    if (quoted) {
      write('"');
    }
  }

  /** Appends a value as JSON without spaces, its numbers and strings spelled as in the source. */
  private void append(JsonRecords records, int value) {
    byte[] source = records.source();
    ValueKind kind = records.kind(value);
    if (!kind.isJson()) {
      ExtendedJson.appendJson(kind, source, records.start(value), records.stop(value), this);
      return;
    }
    if (kind == ValueKind.NULL) {
      writeBytes(NULL);
      return;
    }
    if (!kind.isNested()) {
      // NaN and Infinity are not JSON, and databases refuse them in it.
      boolean quoted =
          kind == ValueKind.STRING
              || (kind == ValueKind.NUMBER && source[records.stop(value) - 1] > '9');
      append(source, records.start(value), records.stop(value), quoted);
      return;
    }
    write(kind == ValueKind.OBJECT ? '{' : '[');
    for (int member = value + 1; member < records.after(value); member = records.after(member)) {
      if (member > value + 1) {
        write(',');
      }
      if (kind == ValueKind.OBJECT) {
        byte[] name = records.keyOf(member).spelling().asQuotedUTF8();
        append(name, 0, name.length, true);
        write(':');
      }
      append(records, member);
    }
    write(kind == ValueKind.OBJECT ? '}' : ']');
  }
}
