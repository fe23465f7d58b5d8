package dev.waybill.jdbc.sqlite;

import static dev.waybill.jdbc.sqlite.ShortDecimals.TENS;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.Decoding;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;

/** Moves the decimals that plainly fit their type, and leaves the others to a general decoder. */
record StoredDecimals(DataType type, Fetch fetch, Decoding.Decoder general)
    implements Decoding.Decoder {
  private static final int LONG_DIGITS = TENS.length - 1;

  @Override
  public int decode(ResultSet result, int column, FieldVector vector, int row) throws SQLException {
    Object value = fetch.value(result, column);
    return value == null || put(value, (DecimalVector) vector, row)
        ? 0
        : general.decode(result, column, vector, row);
  }

  private boolean put(Object value, DecimalVector vector, int row) {
    if (value instanceof StoredText text) {
      return putText(text, vector, row);
    }
    long digits =
        value instanceof Number number
            ? ShortDecimals.digits(number.doubleValue(), type.scale())
            : ShortDecimals.NONE;
    if (digits == ShortDecimals.NONE
        || Math.abs(digits) >= TENS[Math.min(type.size(), LONG_DIGITS)]) {
      return false;
    }
    vector.setSafe(row, digits);
    return true;
  }

  private boolean putText(StoredText text, DecimalVector vector, int row) {
    int first = text.firstDigit();
    int point = text.decimalPoint();
    int end = text.bytes().length;
    int scale = type.scale();
    if (point < 0 || point - first > type.size() - scale || end - point - 1 > scale) {
      return false;
    }
    // All digits of the scaled number: the last 18 go into one long, and the others into another.
    int count = point - first + scale;
    if (count > 2 * LONG_DIGITS) {
      return false;
    }
    int split = first + Math.max(0, count - LONG_DIGITS);
    long leading = digits(text.bytes(), first, split, point);
    long trailing = digits(text.bytes(), split, first + count, point);
    long low = leading * TENS[LONG_DIGITS] + trailing;
    long carry = Long.compareUnsigned(low, trailing) < 0 ? 1 : 0;
    long high = Math.multiplyHigh(leading, TENS[LONG_DIGITS]) + carry;
    boolean negative = first > 0;
    vector.setSafe(row, negative ? -low : low);
    vector.getDataBuffer().setLong(16L * row + 8, !negative ? high : low == 0 ? -high : ~high);
    return true;
  }

  /** The digits in a range of a text that is read without its point, and goes on with zeros. */
  private static long digits(byte[] text, int from, int to, int point) {
    long number = 0;
    for (int i = from; i < to; i++) {
      int at = i < point ? i : i + 1;
      number = 10 * number + (at < text.length ? text[at] - '0' : 0);
    }
    return number;
  }
}
