package dev.waybill.files.format;

/**
 * A bit for each byte in a window of some text, set for every line end, quote and, if asked for,
 * first byte of a delimiter, and for a few others. The window only moves forward.
 */
public final class Marks {
  private static final int BLOCKS = 64;

  // The window.
  public int start;
  public int end;

  private final long[] bits = new long[BLOCKS];
  private final byte[] bytes;
  private final int limit;
  private final int quote;
  private final long delimiterPattern;
  private boolean hasDelimiters;

  /**
   * @param quote a line feed if there is none
   */
  public Marks(byte[] bytes, int limit, int quote, byte delimiterStart) {
    this.bytes = bytes;
    this.limit = limit;
    this.quote = quote;
    delimiterPattern = Bytes.pattern(delimiterStart);
  }

  public void markDelimiters(boolean wanted) {
    if (hasDelimiters != wanted) {
      hasDelimiters = wanted;
      end = 0;
    }
  }

  /** Lets the next call go back in the text. */
  public void forget() {
    end = 0;
  }

  /** Where the block starts that holds an index of the window. */
  public int blockOf(int at) {
    return at - ((at - start) & (Bytes.BLOCK - 1));
  }

  /** The bits of an index's block, from that index on. */
  public long from(int at) {
    int offset = at - start;
    return bits[offset >> 6] & (-1L << offset);
  }

  /** The next marked index; the limit if there is none. */
  public int next(int from) {
    int at = from;
    while (at < limit) {
      if (at >= end) {
        moveTo(at);
      }
      long ahead = from(at);
      if (ahead != 0) {
        return blockOf(at) + Long.numberOfTrailingZeros(ahead);
      }
      at = blockOf(at) + Bytes.BLOCK;
    }
    return limit;
  }

  private void moveTo(int from) {
    int length = Math.min(limit - from, BLOCKS * Bytes.BLOCK);
    int blocks = (length + Bytes.BLOCK - 1) / Bytes.BLOCK;
    if (hasDelimiters) {
      Bytes.mark(bytes, from, blocks, quote, delimiterPattern, bits);
    } else {
      Bytes.mark(bytes, from, blocks, quote, bits);
    }
    bits[blocks - 1] &= -1L >>> -length;
    start = from;
    end = from + length;
  }
}
