package dev.waybill.files.format.typing;

/** Packs where a field stands in some text, and how it is written, into one {@code long}. */
public final class Slices {
  /** An empty field without quotes, which is NULL. */
  public static final long ABSENT = 0;

  /** Marks a field that stood in quotes, and so is no spelling of NULL. */
  public static final long QUOTED = 1L << 31;

  /** Marks a field whose bytes do not say what it holds: it has escapes, or is an empty string. */
  public static final long ENCODED = 1L << 63;

  private Slices() {}

  public static long of(int from, int to) {
    return (long) from << 32 | to;
  }

  public static int from(long slice) {
    return (int) (slice >>> 32) & Integer.MAX_VALUE;
  }

  public static int to(long slice) {
    return (int) slice & Integer.MAX_VALUE;
  }

  public static boolean isQuoted(long slice) {
    return (slice & QUOTED) != 0;
  }

  /** Whether the field has bytes, and they are its value. */
  static boolean isVerbatim(long slice) {
    return slice >= 0 && from(slice) < to(slice);
  }

  public static boolean isEncoded(long slice) {
    return slice < 0;
  }
}
