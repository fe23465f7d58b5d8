package dev.waybill.api.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;

/** Text that grows at its end, as UTF-8. Not thread-safe. */
public final class Utf8Builder {
  /** The powers of ten that a long holds. */
  static final long[] TENS = new long[19];

  /** The two digits of each number below 100. */
  private static final byte[] PAIRS = new byte[200];

  static {
    TENS[0] = 1;
    for (int i = 1; i < TENS.length; i++) {
      TENS[i] = 10 * TENS[i - 1];
    }
    for (int i = 0; i < 100; i++) {
      PAIRS[2 * i] = (byte) ('0' + i / 10);
      PAIRS[2 * i + 1] = (byte) ('0' + i % 10);
    }
  }

  private byte[] bytes;
  private int length;

  public Utf8Builder(int capacity) {
    bytes = new byte[capacity];
  }

  /** Valid until the text next grows. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /** Appends one byte, such as an ASCII character. */
  public Utf8Builder put(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
    return this;
  }

  public Utf8Builder append(String text) {
    return append(text.getBytes(UTF_8));
  }

  public Utf8Builder append(byte[] text) {
    return append(text, 0, text.length);
  }

  public Utf8Builder append(byte[] text, int from, int to) {
    reserve(to - from);
    System.arraycopy(text, from, bytes, length, to - from);
    length += to - from;
    return this;
  }

  public Utf8Builder append(ArrowBuf text, int from, int to) {
    reserve(to - from);
    text.getBytes(from, bytes, length, to - from);
    length += to - from;
    return this;
  }

  /** Appends whole characters. */
  public Utf8Builder append(char[] chars, int from, int count) {
    reserve(count);
    byte[] into = bytes;
    int start = length;
    for (int i = 0; i < count; i++) {
      char next = chars[from + i];
      if (next >= 0x80) {
        return append(new String(chars, from, count));
      }
      into[start + i] = (byte) next;
    }
    length += count;
    return this;
  }

  public Utf8Builder appendNumber(long number) {
    if (number == Long.MIN_VALUE) {
      return append(Long.toString(number));
    }
    if (number < 0) {
      put('-');
    }
    return appendDigits(Math.abs(number), 1);
  }

  /** Appends a number that is not negative, with zeros before it up to a width. */
  public Utf8Builder appendDigits(long number, int width) {
    int count = Math.max(width, countDigits(number));
    reserve(count);
    byte[] into = bytes;
    int start = length;
    int at = start + count;
    length = at;
    long left = number;
    while (at - start >= 2) {
      int pair = 2 * (int) (left % 100);
      left /= 100;
      into[--at] = PAIRS[pair + 1];
      into[--at] = PAIRS[pair];
    }
    if (at > start) {
      into[start] = (byte) ('0' + left);
    }
    return this;
  }

  /** The digits of a number that is not negative; zero has none. */
  public static int countDigits(long number) {
    // 1233 / 4096 is the logarithm of two.
    int fewest = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
    return number >= TENS[fewest] ? fewest + 1 : fewest;
  }

  /** Appends a number from 0 to 99 as two digits. */
  public Utf8Builder appendPair(int number) {
    reserve(2);
    bytes[length] = PAIRS[2 * number];
    bytes[length + 1] = PAIRS[2 * number + 1];
    length += 2;
    return this;
  }

  /** Puts one byte before the one at a position. */
  public void insert(int position, int value) {
    reserve(1);
    System.arraycopy(bytes, position, bytes, position + 1, length++ - position);
    bytes[position] = (byte) value;
  }

  private void reserve(int more) {
    if (more > bytes.length - length) {
      grow(more);
    }
  }

  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, more), length + length / 2));
  }

  /** Drops the text from a position on. */
  public void cut(int from) {
    length = from;
  }

  /** Drops the text from a position on, and returns it. */
  public String take(int from) {
    String taken = new String(bytes, from, length - from, UTF_8);
    length = from;
    return taken;
  }
}
