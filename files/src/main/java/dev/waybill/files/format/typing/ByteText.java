package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Small questions about slices of UTF-8. */
final class ByteText {
  private static final int LONGEST_EXCERPT = 400;

  private ByteText() {}

  static boolean isDigit(int b) {
    return b >= '0' && b <= '9';
  }

  static boolean isLetter(int b) {
    return (b | 0x20) >= 'a' && (b | 0x20) <= 'z';
  }

  /** The length of the space, no-break space or narrow space at {@code at}; 0 if there is none. */
  static int spaceLength(byte[] bytes, int at, int to) {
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
  static boolean isAt(byte[] bytes, int at, int to, int sequence) {
    return at + 2 < to
        && bytes[at] == (byte) (sequence >> 16)
        && bytes[at + 1] == (byte) (sequence >> 8)
        && bytes[at + 2] == (byte) sequence;
  }

  static int trimStart(byte[] bytes, int from, int to) {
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

  static int trimEnd(byte[] bytes, int from, int to) {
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
  static boolean isWord(byte[] bytes, int from, int to, String word) {
    return to - from == word.length() && startsWord(bytes, from, to, word);
  }

  /** Whether the slice is the start of the lower-case ASCII {@code word}, in any letter case. */
  static boolean startsWord(byte[] bytes, int from, int to, String word) {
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
  static boolean hasRoomForWord(byte[] bytes, int to) {
    return to <= bytes.length - Long.BYTES;
  }

  /** A copy of a slice, with room for a word behind it. */
  static byte[] padded(byte[] bytes, int from, int to) {
    return Arrays.copyOfRange(bytes, from, to + Long.BYTES);
  }

  /** As much of the slice as a message can show. */
  static String excerpt(byte[] bytes, int from, int to) {
    return new String(bytes, from, Math.min(to - from, LONGEST_EXCERPT), UTF_8);
  }
}
