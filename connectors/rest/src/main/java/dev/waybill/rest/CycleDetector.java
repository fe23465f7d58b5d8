package dev.waybill.rest;

import org.jspecify.annotations.Nullable;

/**
 * Notices that a sequence goes round in a circle, in constant memory: each item is compared with
 * the one before it, and with the last whose position was a power of two.
 */
final class CycleDetector {
  private @Nullable Object previous;
  private @Nullable Object mark;
  private long position;

  boolean isRepeat(Object item) {
    boolean repeat = item.equals(previous) || item.equals(mark);
    previous = item;
    if (Long.bitCount(++position) == 1) {
      mark = item;
    }
    return repeat;
  }
}
