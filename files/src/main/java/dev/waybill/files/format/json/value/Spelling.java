package dev.waybill.files.format.json.value;

import static dev.waybill.files.format.Bytes.word;

/** Remembers a piece of a text, to tell at a glance whether the same stands at another place. */
class Spelling {
  private static final int GLANCE = 2 * Long.BYTES;

  private int start;
  private int length = Integer.MAX_VALUE;
  private long head;
  private long headMask;
  private long tail;
  private long tailMask;

  final void remember(byte[] text, int from, int to) {
    start = from;
    length = to - from;
    headMask = mask(length);
    tailMask = mask(length - Long.BYTES);
    head = word(text, from) & headMask;
    tail = word(text, from + Long.BYTES) & tailMask;
  }

  final int length() {
    return length;
  }

  /** Whether the piece stands at {@code at} in the same text, and ends before {@code to}. */
  final boolean standsAt(byte[] text, int at, int to) {
    long differences =
        ((word(text, at) & headMask) ^ head) | ((word(text, at + Long.BYTES) & tailMask) ^ tail);
    if (differences != 0 || length >= to - at) {
      return false;
    }
    for (int i = GLANCE; i < length; i += Long.BYTES) {
      if (((word(text, at + i) ^ word(text, start + i)) & mask(length - i)) != 0) {
        return false;
      }
    }
    return true;
  }

  /** The bits of a word's first bytes. */
  private static long mask(int bytes) {
    return bytes <= 0 ? 0 : bytes >= Long.BYTES ? -1L : (1L << (Byte.SIZE * bytes)) - 1;
  }
}
