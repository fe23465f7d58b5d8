package dev.waybill.files.format.json;

import dev.waybill.files.format.Bytes;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Guesses, without parsing, which records have a longer fraction under some key than all before.
 * Doubles that are printed in full become a decimal whose scale only those few records tell. A
 * wrong guess costs no more than time, for the plan's guards still see every value. Thread-safe.
 */
final class LongFractions {
  private static final int KEY_BITS = 16;
  private static final long MIXER = 0x9E3779B97F4A7C15L;
  private static final long ONES = Bytes.pattern(1);
  private static final int LARGEST_EXPONENT = 1_000;

  /** By a hash of the key. */
  private final AtomicIntegerArray longest = new AtomicIntegerArray(1 << KEY_BITS);

  /** Whether a record's text has such a fraction, which later ones then have to exceed. */
  boolean hasLongest(byte[] text, int from, int to) {
    boolean found = false;
    for (int at = findDigits(text, from, to); at < to; at = findDigits(text, at, to)) {
      int end = endOfDigits(text, at, to);
      found |= isLongest(text, from, at, end, to);
      at = end;
    }
    return found;
  }

  /**
   * The next word of only digits; any 15 in a row fill one. From {@code to} on if there is none.
   */
  private static int findDigits(byte[] text, int from, int to) {
    int at = from;
    while (at < to && notDigits(Bytes.word(text, at)) != 0) {
      at += Long.BYTES;
    }
    return at;
  }

  /** The index of the next byte that is no digit; {@code to} if there is none. */
  private static int endOfDigits(byte[] text, int from, int to) {
    for (int at = from; ; at += Long.BYTES) {
      long others = notDigits(Bytes.word(text, at));
      if (others != 0 || at >= to) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(others) >>> 3));
      }
    }
  }

  /** Sets the high bit of the first byte that is no digit, and of none before. */
  private static long notDigits(long word) {
    long values = word ^ (ONES * '0');
    return ((values + ONES * (0x80 - 10)) | values) & Bytes.HIGH_BITS;
  }

  /** Looks at the digits that include {@code inside} and stop at {@code end}. */
  private boolean isLongest(byte[] text, int from, int inside, int end, int to) {
    int point = lastBeforeDigits(text, from, inside);
    if (text[point] != '.') {
      return false;
    }
    int scale = end - point - 1 + negativeExponent(text, end, to);
    int key = keyBefore(text, from, lastBeforeDigits(text, from, point));
    return scale > longest.get(key) && scale > longest.getAndAccumulate(key, scale, Math::max);
  }

  private static int lastBeforeDigits(byte[] text, int from, int end) {
    int at = Math.max(from, end - 1);
    while (at > from && isDigit(text[at])) {
      at--;
    }
    return at;
  }

  private static int negativeExponent(byte[] text, int at, int to) {
    int exponent = 0;
    if ((text[at] | 0x20) == 'e' && text[at + 1] == '-') {
      for (int i = at + 2; i < to && isDigit(text[i]) && exponent < LARGEST_EXPONENT; i++) {
        exponent = 10 * exponent + text[i] - '0';
      }
    }
    return exponent;
  }

  /** The items of all arrays count as one key. */
  private static int keyBefore(byte[] text, int from, int last) {
    int at = last;
    while (at > from && (text[at] == '-' || text[at] == ' ')) {
      at--;
    }
    long hash = 0;
    if (text[at] == ':') {
      for (at -= 2; at > from && text[at] != '"'; at--) {
        hash = (hash + text[at]) * MIXER;
      }
    }
    return (int) (hash >>> -KEY_BITS);
  }

  private static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }
}
