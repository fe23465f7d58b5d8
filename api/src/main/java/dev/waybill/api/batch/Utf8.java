package dev.waybill.api.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;

/** Checks bytes before they enter a batch as text, which every writer takes to be UTF-8. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** Multiplying by this moves the high bits of a word's bytes into its top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private Utf8() {}

  public static boolean isValid(byte[] bytes, int from, int to) {
    return skipValid(bytes, from, to) == to;
  }

  /**
   * The index of the first sequence that is not UTF-8; {@code to} if there is none. The JDK's
   * decoder goes byte by byte after one accent, which took a tenth of a load's time.
   */
  public static int skipValid(byte[] bytes, int from, int to) {
    int at = skipAscii(bytes, from, to);
    while (at < to) {
      int length = sequenceLength(bytes, at, to);
      if (length == 0) {
        return at;
      }
      at += length;
      if (at < to && bytes[at] >= 0) {
        at = skipAscii(bytes, at, to);
      }
    }
    return to;
  }

  /** The index of the first byte that is not ASCII; {@code to} if there is none. */
  public static int skipAscii(byte[] bytes, int from, int to) {
    Objects.checkFromToIndex(from, to, bytes.length);
    int at = from;
    for (; to - at >= 4 * Long.BYTES; at += 4 * Long.BYTES) {
      long first = MemoryUtil.getLong(bytes, at) | MemoryUtil.getLong(bytes, at + 8);
      long second = MemoryUtil.getLong(bytes, at + 16) | MemoryUtil.getLong(bytes, at + 24);
      if (((first | second) & HIGH_BITS) != 0) {
        return at + Long.numberOfTrailingZeros(highBits(bytes, at));
      }
    }
    while (at < to && bytes[at] >= 0) {
      at++;
    }
    return at;
  }

  /** A bit for each of 32 bytes that is not ASCII. No branch could guess which comes first. */
  private static long highBits(byte[] bytes, int at) {
    long bits = 0;
    for (int i = 0; i < 4 * Long.BYTES; i += Long.BYTES) {
      bits |= ((MemoryUtil.getLong(bytes, at + i) & HIGH_BITS) * GATHER) >>> 56 << i;
    }
    return bits;
  }

  /** The length of the character that starts with a high byte; 0 if it is not valid. */
  private static int sequenceLength(byte[] bytes, int at, int to) {
    int length = Integer.numberOfLeadingZeros(~bytes[at] << 24);
    if (length < 2 || length > 4 || length > to - at) {
      return 0;
    }
    int point = bytes[at] & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      if ((bytes[at + i] & 0xC0) != 0x80) {
        return 0;
      }
      point = point << 6 | (bytes[at + i] & 0x3F);
    }
    boolean surrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
    boolean shortest = point >= (length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000);
    return shortest && !surrogate && point <= Character.MAX_CODE_POINT ? length : 0;
  }

  /** The text for a message or a rejects file, with each byte that is not UTF-8 as {@code \xE9}. */
  public static String escape(byte[] bytes, int from, int to) {
    StringBuilder text = new StringBuilder();
    for (int at = from; at < to; ) {
      int end = skipValid(bytes, at, to);
      text.append(new String(bytes, at, end - at, UTF_8));
      if (end < to) {
        text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(bytes[end]));
      }
      at = end + 1;
    }
    return text.toString();
  }
}
