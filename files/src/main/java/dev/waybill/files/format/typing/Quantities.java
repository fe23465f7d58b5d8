package dev.waybill.files.format.typing;

import java.io.Serializable;

/** Counts values such as {@code $5}, {@code 12 %} or {@code 3.5 kg} among a column's text. */
final class Quantities implements Serializable {
  private static final int LONGEST = 30;
  private static final int LONGEST_UNIT = 4;

  final Example first = new Example();
  private long texts;
  private long quantities;

  /** Takes note of a trimmed value that has no type. */
  void observe(byte[] bytes, int from, int to, long origin) {
    texts++;
    if (to - from <= LONGEST && isQuantity(bytes, from, to)) {
      quantities++;
      first.offer(bytes, from, to, origin);
    }
  }

  void merge(Quantities other) {
    first.merge(other.first);
    texts += other.texts;
    quantities += other.quantities;
  }

  boolean areMost() {
    return quantities * 2 > texts;
  }

  private static boolean isQuantity(byte[] bytes, int from, int to) {
    int start = from;
    while (start < to && !ByteText.isDigit(bytes[start])) {
      start++;
    }
    int end = start;
    while (end < to && (ByteText.isDigit(bytes[end]) || bytes[end] == '.' || bytes[end] == ',')) {
      end++;
    }
    if (start == to || start - from > LONGEST_UNIT || to - end > LONGEST_UNIT + 1) {
      return false;
    }
    String around = ByteText.excerpt(bytes, from, start) + ByteText.excerpt(bytes, end, to);
    for (int i = 0; i < around.length(); i++) {
      char c = around.charAt(i);
      if (c == '%' || c == '°' || Character.getType(c) == Character.CURRENCY_SYMBOL) {
        return true;
      }
    }
    return start == from && end + 1 < to && bytes[end] == ' ' && ByteText.isLetter(bytes[end + 1]);
  }
}
