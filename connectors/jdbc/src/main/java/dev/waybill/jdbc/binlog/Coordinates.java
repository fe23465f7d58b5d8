package dev.waybill.jdbc.binlog;

import java.util.Comparator;

/** A place in the binary log. The names of its files end in a number that grows. */
record Coordinates(String file, long offset) implements Comparable<Coordinates> {
  /** Each file starts with four bytes that mark it. */
  static final long FIRST_OFFSET = 4;

  private long sequence() {
    return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
  }

  @Override
  public int compareTo(Coordinates other) {
    return Comparator.comparingLong(Coordinates::sequence)
        .thenComparingLong(Coordinates::offset)
        .compare(this, other);
  }

  @Override
  public String toString() {
    return file + ":" + offset;
  }
}
