package dev.waybill.kit.sql.translate;

import org.jspecify.annotations.Nullable;

/**
 * A translated expression.
 *
 * @param sql the target's, which can be an operand without further parentheses
 * @param literal its value, if it is a number or a string as written
 * @param caseBlind whether the source compares it without regard to letter case
 */
record Term(String sql, ValueKind kind, @Nullable String literal, boolean caseBlind) {

  static final Term NULL = of("NULL", ValueKind.NULL);
  static final Term TRUE = of("TRUE", ValueKind.BOOLEAN);
  static final Term FALSE = of("FALSE", ValueKind.BOOLEAN);

  static Term of(String sql, ValueKind kind) {
    return new Term(sql, kind, null, false);
  }

  static Term condition(String sql) {
    return of("(" + sql + ")", ValueKind.BOOLEAN);
  }

  static Term number(String digits) {
    ValueKind kind =
        digits.matches("-?\\d+")
            ? ValueKind.INTEGER
            : digits.matches(".*[eE].*") ? ValueKind.FLOAT : ValueKind.DECIMAL;
    return new Term(digits.startsWith("-") ? "(" + digits + ")" : digits, kind, digits, false);
  }

  Term as(ValueKind other) {
    return new Term(sql, other, literal, caseBlind);
  }

  boolean isString() {
    return literal != null && !kind.isNumber();
  }

  boolean isLiteral(String pattern) {
    return literal != null && literal.matches(pattern);
  }
}
