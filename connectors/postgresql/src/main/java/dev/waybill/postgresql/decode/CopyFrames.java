package dev.waybill.postgresql.decode;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The framing of a binary COPY. The server sends each row as one message: a count of fields, then
 * each with its length. The header comes with the first row, and a count of -1 ends them.
 */
public final class CopyFrames {
  static final int FIRST_FIELD = 2;
  private static final int HEADER_BYTES = 19;

  private CopyFrames() {}

  /** The first message without the header. */
  public static byte[] withoutHeader(byte[] message) {
    int extension = BigEndian.intAt(message, HEADER_BYTES - Integer.BYTES);
    return Arrays.copyOfRange(message, HEADER_BYTES + extension, message.length);
  }

  /** Whether a message is a row, and not the end. */
  public static boolean isRow(byte @Nullable [] message) {
    return message != null && BigEndian.shortAt(message, 0) >= 0;
  }

  /** Where the field after this one starts. */
  static int nextField(byte[] row, int at) {
    return at + Integer.BYTES + Math.max(0, BigEndian.intAt(row, at));
  }
}
