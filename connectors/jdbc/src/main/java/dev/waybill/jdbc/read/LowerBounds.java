package dev.waybill.jdbc.read;

import dev.waybill.api.source.LowerBound;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Types;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Spells a cursor's bound for a column, where the column's order is the cursor's. */
final class LowerBounds {
  static final Set<Integer> INTEGERS =
      Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);

  private LowerBounds() {}

  /**
   * A literal that is not above the bound, or null. Times are cut to whole seconds, which every
   * database's types hold without rounding.
   *
   * @param time spells a date or timestamp, given without a zone
   */
  static @Nullable String literal(
      ResultColumn column, List<Decoding> ways, LowerBound bound, UnaryOperator<String> time) {
    BigDecimal number = bound.number();
    if (number != null) {
      if (INTEGERS.contains(column.jdbcType())) {
        return number.setScale(0, RoundingMode.FLOOR).toPlainString();
      }
      return column.jdbcType() == Types.NUMERIC || column.jdbcType() == Types.DECIMAL
          ? number.toPlainString()
          : null;
    }
    String text = bound.time(0);
    // A value that is read as NULL would be below every bound, and never arrive.
    return text != null
            && !ways.isEmpty()
            && ways.get(0).type().kind() == bound.type().kind()
            && ways.stream().noneMatch(Decoding::makesNulls)
        ? time.apply(text)
        : null;
  }
}
