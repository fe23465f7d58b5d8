package dev.waybill.files.format.notation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Small questions about slices of UTF-8. */
public final class ByteText {
  /** The typographic minus, for {@link #isAt}. */
  public static final int MINUS_SIGN = 0xE28892;

  private static final int LONGEST_EXCERPT = 400;

  private ByteText() {}

  public static boolean isDigit(int b) {
    return b >= '0' && b <= '9';
  }

  public static boolean isLetter(int b) {
    return (b | 0x20) >= 'a' && (b | 0x20) <= 'z';
  }

  /** The length of the space, no-break space or narrow space at {@code at}; 0 if there is none. */
  public static int spaceLength(byte[] bytes, int at, int to) {
    if (at >= to) {
      return 0;
    }
    if (bytes[at] == ' ') {
      return 1;
    }
    if (bytes[at] == (byte) 0xC2) {
      return at + 1 < to && bytes[at + 1] == (byte) 0xA0 ? 2 : 0;
    }
    return isAt(bytes, at, to, 0xE280AF) || isAt(bytes, at, to, 0xE28089) ? 3 : 0;
  }

  /** Whether the three bytes of {@code sequence} stand at {@code at}. */
  public static boolean isAt(byte[] bytes, int at, int to, int sequence) {
    return at + 2 < to
        && bytes[at] == (byte) (sequence >> 16)
        && bytes[at + 1] == (byte) (sequence >> 8)
        && bytes[at + 2] == (byte) sequence;
  }

  public static int trimStart(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      int length = bytes[at] == '\t' ? 1 : spaceLength(bytes, at, to);
      if (length == 0) {
        break;
      }
      at += length;
    }
    return at;
  }

  public static int trimEnd(byte[] bytes, int from, int to) {
    int at = to;
    while (at > from) {
      if (bytes[at - 1] == ' ' || bytes[at - 1] == '\t') {
        at--;
      } else if (at - 2 >= from && spaceLength(bytes, at - 2, at) == 2) {
        at -= 2;
      } else {
        break;
      }
    }
    return at;
  }

  /** Whether the slice is the lower-case ASCII {@code word}, in any letter case. */
  public static boolean isWord(byte[] bytes, int from, int to, String word) {
    return to - from == word.length() && startsWord(bytes, from, to, word);
  }

  /** Whether the slice is the start of the lower-case ASCII {@code word}, in any letter case. */
  public static boolean startsWord(byte[] bytes, int from, int to, String word) {
    if (to - from > word.length()) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if ((isLetter(bytes[i]) ? bytes[i] | 0x20 : bytes[i]) != word.charAt(i - from)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a word can be read anywhere in a slice that ends here, and at its end. */
  public static boolean hasRoomForWord(byte[] bytes, int to) {
    return to <= bytes.length - Long.BYTES;
  }

  /** A copy of a slice, with room for a word behind it. */
  public static byte[] padded(byte[] bytes, int from, int to) {
    return Arrays.copyOfRange(bytes, from, to + Long.BYTES);
  }

  /** As much of the slice as a message can show. */
  public static String excerpt(byte[] bytes, int from, int to) {
    return new String(bytes, from, Math.min(to - from, LONGEST_EXCERPT), UTF_8);
  }
}
