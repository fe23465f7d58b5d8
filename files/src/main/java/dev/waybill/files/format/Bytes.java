package dev.waybill.files.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches text eight bytes at a time. Every buffer has {@link #SLACK} bytes after its text. */
public final class Bytes {
  /** The bytes that {@link #marks} covers. */
  public static final int BLOCK = Long.SIZE;

  public static final int SLACK = BLOCK;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LINE_FEEDS = ONES * '\n';
  private static final long RETURNS = ONES * '\r';

  private static final long ABOVE_LINE_ENDS = ONES * ('\r' + 1);

  /** Multiplying by this moves the high bits of a word's bytes into its top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private Bytes() {}

  /** What {@link #find} takes to look for this byte. */
  public static long pattern(int b) {
    return ONES * (b & 0xFF);
  }

  /** The index of the next line end or byte of the pattern; {@code to} if there is none. */
  public static int find(byte[] bytes, int from, int to, long pattern) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long found =
          (zeros(word ^ pattern) | zeros(word ^ LINE_FEEDS) | zeros(word ^ RETURNS)) & HIGH_BITS;
      if (found != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return to;
  }

  /**
   * A bit for each byte of the block at {@code from}, set for all line ends and bytes of the
   * pattern, and for a few others. Short fields are found sooner in this than one by one.
   */
  public static long marks(byte[] bytes, int from, long pattern) {
    long marks = 0;
    for (int i = 0; i < BLOCK; i += Long.BYTES) {
      long word = (long) WORDS.get(bytes, from + i);
      long found = (zeros(word ^ pattern) | ((word - ABOVE_LINE_ENDS) & ~word)) & HIGH_BITS;
      marks |= ((found * GATHER) >>> 56) << i;
    }
    return marks;
  }

  /** Sets the high bit of the lowest zero byte, and of none below it. */
  private static long zeros(long word) {
    return (word - ONES) & ~word;
  }

  /** The index of the next LF or CR; {@code to} if there is none. */
  public static int lineEnd(byte[] bytes, int from, int to) {
    return find(bytes, from, to, LINE_FEEDS);
  }

  /** The index after the LF, CRLF or CR at {@code at}. */
  public static int afterLineEnd(byte[] bytes, int at, int to) {
    return at >= to
        ? to
        : bytes[at] == '\r' && at + 1 < to && bytes[at + 1] == '\n' ? at + 2 : at + 1;
  }

  public static int countLineEnds(byte[] bytes, int from, int to) {
    int count = 0;
    for (int at = lineEnd(bytes, from, to); at < to; count++) {
      at = lineEnd(bytes, afterLineEnd(bytes, at, to), to);
    }
    return count;
  }

  public static boolean startsWith(byte[] bytes, int at, int to, byte[] prefix) {
    if (to - at < prefix.length) {
      return false;
    }
    for (int i = 0; i < prefix.length; i++) {
      if (bytes[at + i] != prefix[i]) {
        return false;
      }
    }
    return true;
  }
}
