package dev.waybill.engine.verify;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The number of some rows, and the sums of the hashes of the whole rows and of each column. */
public final class Checksums {
  /** The count, the rows' sum, then each column's. They wrap around. */
  private final long[] sums;

  public Checksums(int columns) {
    sums = new long[2 + columns];
  }

  /** Adds a count and sums, in that order. */
  public synchronized void add(long[] more) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += more[i];
    }
  }

  public void subtract(Checksums other) {
    add(Arrays.stream(other.values()).map(sum -> -sum).toArray());
  }

  public synchronized long[] values() {
    return sums.clone();
  }

  public synchronized long rows() {
    return sums[0];
  }

  public boolean matches(Checksums other) {
    return Arrays.equals(values(), other.values());
  }

  /** The indexes of the columns whose values differ, whichever rows they stand in. */
  public List<Integer> differingColumns(Checksums other) {
    long[] these = values();
    long[] those = other.values();
    return IntStream.range(2, these.length)
        .filter(i -> these[i] != those[i])
        .mapToObj(i -> i - 2)
        .toList();
  }
}
