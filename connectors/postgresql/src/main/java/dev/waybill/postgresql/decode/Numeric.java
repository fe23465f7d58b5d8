package dev.waybill.postgresql.decode;

/**
 * The parts of a binary {@code numeric}: a count of digits, the weight of the first, a sign and a
 * scale, then digits of base 10,000, aligned at the point and without zeros at either end.
 */
final class Numeric {
  static final int BASE = 10_000;
  private static final int NEGATIVE = 0x4000;
  private static final int INFINITY = 0xD000;
  private static final int NEGATIVE_INFINITY = 0xF000;
  private static final int[] PLACES = {1000, 100, 10, 1};

  private Numeric() {}

  static int count(byte[] bytes, int at) {
    return BigEndian.shortAt(bytes, at) & 0xFFFF;
  }

  static int weight(byte[] bytes, int at) {
    return BigEndian.shortAt(bytes, at + 2);
  }

  private static int sign(byte[] bytes, int at) {
    return BigEndian.shortAt(bytes, at + 4) & 0xFFFF;
  }

  static boolean isFinite(byte[] bytes, int at) {
    return sign(bytes, at) <= NEGATIVE;
  }

  static boolean isNegative(byte[] bytes, int at) {
    return sign(bytes, at) == NEGATIVE;
  }

  /** For a finite number: -1 if it is negative, and else 0. */
  static long signMask(byte[] bytes, int at) {
    return -(sign(bytes, at) / NEGATIVE);
  }

  /** Up to four stored digits as one number, filled up to four with zeros. It takes no branch. */
  static long firstSixteenDigits(byte[] bytes, int at) {
    int half = Byte.SIZE * count(bytes, at);
    long stored = BigEndian.longAt(bytes, at + 8) & ~(-1L >>> half >>> half);
    long pairs =
        (stored >>> 16 & 0x0000_FFFF_0000_FFFFL) * BASE + (stored & 0x0000_FFFF_0000_FFFFL);
    return (pairs >>> 32) * BASE * BASE + (pairs & 0xFFFF_FFFFL);
  }

  /** The decimal digits after the point, with zeros at the end. */
  static int scale(byte[] bytes, int at) {
    return BigEndian.shortAt(bytes, at + 6);
  }

  static int digit(byte[] bytes, int at, int index) {
    return BigEndian.shortAt(bytes, at + 8 + 2 * index);
  }

  /** The decimal digits before the point, without zeros at the start. */
  static int wholeDigits(byte[] bytes, int at) {
    int weight = weight(bytes, at);
    if (weight < 0 || count(bytes, at) == 0) {
      return 0;
    }
    int first = digit(bytes, at, 0);
    return 4 * weight + (first < 100 ? (first < 10 ? 1 : 2) : (first < 1000 ? 3 : 4));
  }

  static String text(byte[] bytes, int at) {
    StringBuilder text = new StringBuilder();
    spell(bytes, at, text);
    return text.toString();
  }

  static void spell(byte[] bytes, int at, StringBuilder out) {
    if (!isFinite(bytes, at)) {
      out.append(
          switch (sign(bytes, at)) {
            case INFINITY -> "Infinity";
            case NEGATIVE_INFINITY -> "-Infinity";
            default -> "NaN";
          });
      return;
    }
    if (isNegative(bytes, at)) {
      out.append('-');
    }
    int count = count(bytes, at);
    // Places count decimal digits from the start of the first stored digit.
    int point = 4 * (weight(bytes, at) + 1);
    int end = point + scale(bytes, at);
    for (int place = point - Math.max(1, wholeDigits(bytes, at)); place < end; place++) {
      if (place == point) {
        out.append('.');
      }
      int stored = place < 0 || place >= 4 * count ? 0 : digit(bytes, at, place >> 2);
      out.append((char) ('0' + stored / PLACES[place & 3] % 10));
    }
  }
}
