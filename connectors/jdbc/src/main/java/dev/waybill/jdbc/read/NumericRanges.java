package dev.waybill.jdbc.read;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.jdbc.session.JdbcSession;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Divides rows by a number. The first and last range are open, and the last takes the NULLs. */
final class NumericRanges {
  private NumericRanges() {}

  /** Conditions of which each row meets exactly one; none if there is nothing to divide. */
  static List<String> of(JdbcSession session, JdbcRelation relation, String expression, int wanted)
      throws SQLException {
    String key = "(" + expression + "\n)";
    List<BigDecimal> ends = new ArrayList<>();
    // Apart, since SQLite finds either end in an index only if it is asked for alone.
    for (String end : List.of("min", "max")) {
      session
          .query(
              relation.select(end + key, List.of()), row -> Optional.ofNullable(row.getObject(1)))
          .get(0)
          .ifPresent(value -> ends.add(number(value, expression, relation)));
    }
    if (ends.size() < 2) {
      return List.of();
    }
    BigInteger least = ends.get(0).setScale(0, RoundingMode.FLOOR).toBigInteger();
    BigInteger span =
        ends.get(1)
            .setScale(0, RoundingMode.FLOOR)
            .toBigInteger()
            .subtract(least)
            .add(BigInteger.ONE);
    int count = span.min(BigInteger.valueOf(wanted)).intValue();
    if (count < 2) {
      return List.of();
    }
    List<BigInteger> cuts =
        IntStream.range(1, count)
            .mapToObj(
                i ->
                    least.add(
                        span.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(count))))
            .toList();
    List<String> ranges = new ArrayList<>(List.of(key + " < " + cuts.get(0)));
    for (int i = 1; i < cuts.size(); i++) {
      ranges.add("%1$s >= %2$s AND %1$s < %3$s".formatted(key, cuts.get(i - 1), cuts.get(i)));
    }
    ranges.add("%1$s >= %2$s OR %1$s IS NULL".formatted(key, cuts.get(cuts.size() - 1)));
    return ranges;
  }

  private static BigDecimal number(Object value, String expression, JdbcRelation relation) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString());
    }
    throw new LoadException(
        ErrorCode.INVALID_OPTION,
        "--split-by %s is no finite number in %s; name a numeric column, or an expression that makes a number of this one"
            .formatted(Texts.quote(expression), relation.description()));
  }
}
