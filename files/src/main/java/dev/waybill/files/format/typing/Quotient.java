package dev.waybill.files.format.typing;

/**
 * Divides up to 18 digits by a power of ten in twice a double's precision, to tell which double
 * they stand for and whether it holds them.
 */
final class Quotient {
  static final int MOST_DIGITS = 18;

  /** Any smaller integer, with the point anywhere among its digits, survives as a double. */
  static final long SURE_DIGITS = 1_000_000_000_000_000L;

  /** The powers of ten that a double holds exactly. */
  static final double[] POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private Quotient() {}

  /** Whether the nearest double lies within half of the last digit. */
  static boolean survives(long digits, int power) {
    return error(digits, POWERS[power], estimate(digits, POWERS[power])) <= 0.5;
  }

  /** The nearest double; NaN if the digits may not survive it, or another is about as near. */
  static double nearest(long digits, int power) {
    double ten = POWERS[power];
    double nearest = estimate(digits, ten);
    double error = error(digits, ten, nearest);
    double gap = nearest - Double.longBitsToDouble(Double.doubleToRawLongBits(nearest) - 1);
    return error <= 0.5 && error < 0.4999 * gap * ten ? nearest : Double.NaN;
  }

  private static double estimate(long digits, double ten) {
    double rough = (double) digits / ten;
    return rough + remainder(digits, ten, rough) / ten;
  }

  /** How far off the quotient is, in units of the last digit. */
  private static double error(long digits, double ten, double quotient) {
    return Math.abs(remainder(digits, ten, quotient));
  }

  private static double remainder(long digits, double ten, double quotient) {
    double head = (double) digits;
    return Math.fma(-quotient, ten, head) + (double) (digits - (long) head);
  }
}
