package dev.waybill.files.format.typing;

import static dev.waybill.files.format.notation.ByteText.isDigit;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.waybill.files.format.notation.ByteText;
import java.math.BigDecimal;

/** A number as it was written, read with one decimal mark. Reused from value to value. */
final class Numeral {
  private static final int KEPT_DIGITS = 60;
  private static final int CURLY_APOSTROPHE = 0xE28099;

  boolean negative;
  boolean plus;
  boolean leadingZero;
  boolean hasFraction;
  boolean hasExponent;
  boolean grouped;

  /** Whether it may as well be a code: {@code 12E3}, {@code 2020-} or {@code 192.168.100.200}. */
  boolean codeLike;

  /** Whether it is NaN or an infinity, and has no digits. */
  boolean special;

  /** The halves of the result of {@link #unscale}. */
  long low;

  long high;

  private final char[] digits = new char[KEPT_DIGITS + 8];
  private double specialValue;

  // The value is the count digits, the first of which is not zero, divided by ten to the scale.
  private int count;
  private int significant;
  private int scale;

  /** Reads a trimmed slice that is not empty. */
  boolean read(byte[] bytes, int start, int end, char mark) {
    int at = start;
    int to = end;
    negative = true;
    plus = false;
    if (bytes[at] == '-') {
      at++;
    } else if (ByteText.isAt(bytes, at, to, ByteText.MINUS_SIGN)) {
      at += 3;
    } else if (bytes[at] == '(' && bytes[to - 1] == ')') {
      at++;
      to--;
    } else if (bytes[to - 1] == '-') {
      to--;
    } else {
      negative = false;
      plus = bytes[at] == '+';
      at += plus ? 1 : 0;
    }
    count = significant = scale = 0;
    leadingZero = hasFraction = hasExponent = grouped = codeLike = special = false;
    if (at >= to) {
      return false;
    }
    if (!isDigit(bytes[at]) && bytes[at] != mark) {
      return to == end && readSpecial(bytes, at, to);
    }
    int first = at;
    at = readDigits(bytes, at, to);
    int whole = at - first;
    leadingZero = whole > 1 && bytes[first] == '0';
    if (at < to && whole >= 1 && whole <= 3 && bytes[first] != '0') {
      at = readGroups(bytes, at, to, mark);
      if (at < 0) {
        return false;
      }
    }
    if (at < to && bytes[at] == mark) {
      int fraction = at + 1;
      at = readDigits(bytes, fraction, to);
      scale = at - fraction;
      hasFraction = true;
      codeLike = false;
      if (scale == 0) {
        return false;
      }
    }
    codeLike |= bytes[end - 1] == '-' && !hasFraction && !grouped;
    return at == to || (!grouped && to == end && readExponent(bytes, at, to, whole));
  }

  private boolean readSpecial(byte[] bytes, int from, int to) {
    if (ByteText.isWord(bytes, from, to, "nan")) {
      specialValue = Double.NaN;
    } else if (ByteText.isWord(bytes, from, to, "inf")
        || ByteText.isWord(bytes, from, to, "infinity")) {
      specialValue = Double.POSITIVE_INFINITY;
    } else {
      return false;
    }
    special = true;
    plus = false;
    return true;
  }

  private int readDigits(byte[] bytes, int from, int to) {
    int at = from;
    for (; at < to && isDigit(bytes[at]); at++) {
      if (count > 0 || bytes[at] != '0') {
        if (count < KEPT_DIGITS) {
          digits[count] = (char) bytes[at];
        }
        count++;
        significant = bytes[at] == '0' ? significant : count;
      }
    }
    return at;
  }

  /** Reads thousands, or lakhs and crores. Returns -1 if the groups are neither. */
  private int readGroups(byte[] bytes, int from, int to, char mark) {
    byte separator = bytes[from];
    int width =
        separator == '\'' || separator == (mark == '.' ? ',' : '.')
            ? 1
            : ByteText.isAt(bytes, from, to, CURLY_APOSTROPHE)
                ? 3
                : ByteText.spaceLength(bytes, from, to);
    if (width == 0) {
      return from;
    }
    int leading = count;
    int pairs = 0;
    int triples = 0;
    int at = from;
    while (at + width < to
        && bytes[at + width - 1] == bytes[from + width - 1]
        && bytes[at] == separator) {
      int group = at + width;
      at = readDigits(bytes, group, to);
      if (at - group == 3) {
        triples++;
      } else if (at - group == 2 && separator == ',' && triples == 0 && leading < 3) {
        pairs++;
      } else {
        return -1;
      }
    }
    grouped = true;
    // An IPv4 address, or a telephone number as several countries write it.
    codeLike =
        (separator == '.' && triples == 3) || (separator == ' ' && leading == 3 && triples == 2);
    return triples == 0 || (pairs > 0 && triples > 1) ? -1 : at;
  }

  private boolean readExponent(byte[] bytes, int from, int to, int wholeDigits) {
    if ((bytes[from] | 0x20) != 'e' || from + 1 == to) {
      return false;
    }
    byte sign = bytes[from + 1];
    int at = from + (sign == '-' || sign == '+' ? 2 : 1);
    if (at == to || to - at > 4) {
      return false;
    }
    int exponent = 0;
    for (; at < to; at++) {
      if (!isDigit(bytes[at])) {
        return false;
      }
      exponent = exponent * 10 + bytes[at] - '0';
    }
    scale += sign == '-' ? exponent : -exponent;
    hasExponent = true;
    codeLike = !hasFraction && isDigit(sign) && (bytes[from] == 'E' || wholeDigits > 1);
    return true;
  }

  /** Takes the number for so many hundredths. */
  void divideByHundred() {
    scale += 2;
    hasExponent = true;
  }

  int wholeDigits() {
    return count == 0 ? 0 : Math.max(0, count - scale);
  }

  /** The digits after the mark, with the zeros at their end. */
  int writtenScale() {
    return Math.max(0, scale);
  }

  /** The digits after the mark that it takes to hold the value. */
  int neededScale() {
    return count == 0 ? 0 : Math.max(0, scale - (count - significant));
  }

  /** Sets {@link #low} and {@link #high} to the value times ten to the scale, which must fit. */
  void unscale(int targetScale) {
    long lower = 0;
    long upper = 0;
    int length = count == 0 ? 0 : count - scale + targetScale;
    for (int i = 0; i < length; i++) {
      upper = upper * 10 + Math.multiplyHigh(lower, 10) + (lower < 0 ? 10 : 0);
      long product = lower * 10;
      lower = product + (i < count ? digits[i] - '0' : 0);
      upper += product < 0 && lower >= 0 ? 1 : 0;
    }
    low = negative ? -lower : lower;
    high = negative ? ~upper + (lower == 0 ? 1 : 0) : upper;
  }

  /** Whether the whole part fits a signed 64-bit integer. Only true of integers. */
  boolean fitsLong() {
    if (wholeDigits() != 19 || neededScale() > 0) {
      return wholeDigits() < 19;
    }
    unscale(0);
    return high == low >> 63;
  }

  double toDouble() {
    double size = special ? specialValue : NumberInput.parseDouble(digits, 0, spell(), true);
    return negative && !Double.isNaN(size) ? -size : size;
  }

  float toFloat() {
    if (special) {
      return (float) toDouble();
    }
    float size = NumberInput.parseFloat(digits, 0, spell(), true);
    return negative ? -size : size;
  }

  /** Whether the nearest DOUBLE, printed with as many digits, is this number again. */
  boolean survivesDouble() {
    if (special || count == 0 || (significant <= 15 && Math.abs(count - scale) < 300)) {
      return true;
    }
    int power = scale - (count - significant);
    if (significant > Quotient.MOST_DIGITS || power < 0 || power >= Quotient.POWERS.length) {
      return survives(toDouble());
    }
    long whole = 0;
    for (int i = 0; i < significant; i++) {
      whole = whole * 10 + digits[i] - '0';
    }
    return Quotient.survives(whole, power);
  }

  boolean survivesFloat() {
    return special
        || count == 0
        || (significant <= 6 && Math.abs(count - scale) < 37)
        || survives(toFloat());
  }

  private boolean survives(double nearest) {
    if (Double.isInfinite(nearest) || significant > KEPT_DIGITS) {
      return false;
    }
    BigDecimal written = new BigDecimal(digits, 0, spell()).stripTrailingZeros();
    BigDecimal error = new BigDecimal(Math.abs(nearest)).subtract(written).abs();
    return error.add(error).compareTo(written.ulp()) <= 0 && nearest != 0;
  }

  /** Puts an exponent after the digits, and returns the length of both. */
  private int spell() {
    int length = Math.min(count, KEPT_DIGITS);
    int exponent = count - length - scale;
    if (length == 0) {
      digits[length++] = '0';
    }
    digits[length++] = 'e';
    digits[length++] = exponent < 0 ? '-' : '+';
    int size = Math.min(Math.abs(exponent), 99_999);
    for (int unit = 10_000; unit > 0; unit /= 10) {
      digits[length++] = (char) ('0' + size / unit % 10);
    }
    return length;
  }
}
