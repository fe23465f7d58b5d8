package dev.waybill.files.format;

import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;

/** Searches text eight bytes at a time. Every buffer has {@link #SLACK} bytes after its text. */
public final class Bytes {
  /** The bytes that one word of {@link #mark} covers. */
  public static final int BLOCK = Long.SIZE;

  public static final int SLACK = BLOCK;

  public static final long HIGH_BITS = 0x8080808080808080L;

  private static final long ONES = 0x0101010101010101L;
  private static final long LINE_FEEDS = ONES * '\n';
  private static final long RETURNS = ONES * '\r';
  private static final long ABOVE_LINE_ENDS = ONES * ('\r' + 1);

  /** Multiplying by this moves the high bits of a word's bytes into its top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private Bytes() {}

  /**
   * The eight bytes at an index, the first of them lowest. A {@code VarHandle} would do, but is
   * slow until the optimising compiler has come to it.
   */
  public static long word(byte[] bytes, int at) {
    return MemoryUtil.getLong(bytes, Objects.checkIndex(at, bytes.length - (Long.BYTES - 1)));
  }

  /** What {@link #find} takes to look for this byte. */
  public static long pattern(int b) {
    return ONES * (b & 0xFF);
  }

  /** The index of the next line end or byte of the pattern; {@code to} if there is none. */
  public static int find(byte[] bytes, int from, int to, long pattern) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = word(bytes, at);
      long found =
          (zeros(word ^ pattern) | zeros(word ^ LINE_FEEDS) | zeros(word ^ RETURNS)) & HIGH_BITS;
      if (found != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return to;
  }

  /** The index of the next byte of either pattern; {@code to} if there is none. */
  public static int findEither(byte[] bytes, int from, int to, long one, long other) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = word(bytes, at);
      long found = (zeros(word ^ one) | zeros(word ^ other)) & HIGH_BITS;
      if (found != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return to;
  }

  /**
   * Gives each byte of so many blocks a bit, set for all line ends, for a visible ASCII character
   * (or LF, for none), and for a few others. Short fields are found sooner in these than one by
   * one.
   */
  public static void mark(byte[] bytes, int from, int blocks, int character, long[] marks) {
    Objects.checkFromIndexSize(from, blocks * BLOCK, bytes.length);
    long flip = flip(character);
    long bound = bound(character);
    for (int block = 0; block < blocks; block++) {
      long bits = 0;
      for (int i = 0; i < BLOCK; i += Long.BYTES) {
        long word = MemoryUtil.getLong(bytes, from + block * BLOCK + i);
        bits |= gather(below(word ^ flip, bound)) << i;
      }
      marks[block] = bits;
    }
  }

  /** The same, and for the bytes of a pattern too. */
  public static void mark(
      byte[] bytes, int from, int blocks, int character, long pattern, long[] marks) {
    Objects.checkFromIndexSize(from, blocks * BLOCK, bytes.length);
    long flip = flip(character);
    long bound = bound(character);
    for (int block = 0; block < blocks; block++) {
      long bits = 0;
      for (int i = 0; i < BLOCK; i += Long.BYTES) {
        long word = MemoryUtil.getLong(bytes, from + block * BLOCK + i);
        bits |= gather(below(word ^ flip, bound) | zeros(word ^ pattern)) << i;
      }
      marks[block] = bits;
    }
  }

  /**
   * The bits to flip that make a character the lowest of its 32. A quote then comes right behind
   * the control characters, and one comparison finds them all.
   */
  private static long flip(int character) {
    return pattern(character < ' ' ? 0 : character & 0x1F);
  }

  private static long bound(int character) {
    return pattern(Math.max(character & 0x60, '\r') + 1);
  }

  /** Sets the high bit of each byte below the bound's, and of a few that equal it. */
  private static long below(long word, long bound) {
    return (word - bound) & ~word;
  }

  private static long gather(long highBits) {
    return ((highBits & HIGH_BITS) * GATHER) >>> 56;
  }

  /** Sets the high bit of the lowest zero byte, and of none below it. */
  private static long zeros(long word) {
    return (word - ONES) & ~word;
  }

  /** The index of the next LF or CR; {@code to} if there is none. */
  public static int lineEnd(byte[] bytes, int from, int to) {
    int at = from;
    // Most of a long line has no control character at all, which is quicker to tell.
    for (; at >= 0 && at < Math.min(to, bytes.length) - 3 * Long.BYTES; at += 3 * Long.BYTES) {
      long controls =
          controls(MemoryUtil.getLong(bytes, at))
              | controls(MemoryUtil.getLong(bytes, at + Long.BYTES))
              | controls(MemoryUtil.getLong(bytes, at + 2 * Long.BYTES));
      if ((controls & HIGH_BITS) != 0) {
        break;
      }
    }
    return find(bytes, at, to, LINE_FEEDS);
  }

  private static long controls(long word) {
    return below(word, ABOVE_LINE_ENDS);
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
