package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import java.io.ByteArrayOutputStream;

/** Holds the JSON text of one value at a time, and lends it without a copy. */
final class JsonBuffer extends ByteArrayOutputStream {
  private static final int LONGEST_EXCERPT = 400;

  /** A value as a message shows it. */
  static String quote(Records records, int value) {
    JsonBuffer buffer = new JsonBuffer();
    buffer.hold(records, value);
    return Texts.quote(new String(buffer.buf, 0, Math.min(buffer.count, LONGEST_EXCERPT), UTF_8));
  }

  /** Replaces the content, and returns an array that starts with it. */
  byte[] hold(Records records, int value) {
    reset();
    records.appendJson(value, this);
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
}
