package dev.waybill.jdbc.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.type.DeliveredTypes;
import dev.waybill.jdbc.type.JavaValues;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.type.ValueRule;
import dev.waybill.jdbc.type.ValueRules;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.jspecify.annotations.Nullable;

/** SQLite's types as a target's. The rules keep a column's affinity from changing a value. */
final class SqliteTypes {
  private static final int LONG_DIGITS = 18;
  private static final Pattern NUMBER =
      Pattern.compile("\\s*[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?\\s*");
  private static final ValueRule NO_NAN =
      ValueRule.of(
          FloatingPointVector.class,
          (numbers, row) ->
              Double.isNaN(numbers.getValueAsDouble(row))
                  ? "would become NULL, as SQLite has no NaN; convert it in --select"
                  : null);
  private static final ValueRule KEEPS_DIGITS =
      ValueRule.of(
          DecimalVector.class,
          (decimals, row) ->
              number(decimals, row) == null
                  ? "has more digits than SQLite's numbers hold; declare the column as TEXT"
                  : null);
  private static final ValueRule STAYS_TEXT =
      ValueRules.text(
          text -> !NUMBER.matcher(text).matches(),
          "is text that the column would turn into a number; declare the column as TEXT, or convert the value in --select");

  private SqliteTypes() {}

  static JdbcColumnType forNew(DataType source) {
    return switch (source.kind()) {
      case BOOLEAN, DATE, BLOB -> new JdbcColumnType(source.toString(), source);
      case TINYINT, SMALLINT, INTEGER, BIGINT, UTINYINT, USMALLINT, UINTEGER -> of("INTEGER");
      case UBIGINT -> of(DeclaredType.DECIMAL_TEXT + "(20,0)");
      case FLOAT, DOUBLE -> of("REAL");
      case DECIMAL ->
          new JdbcColumnType(
              "%s(%s,%s)"
                  .formatted(
                      isNumberEnough(source) ? "DECIMAL" : DeclaredType.DECIMAL_TEXT,
                      source.size(),
                      source.scale()),
              source);
      case TIMESTAMP, TIMESTAMPTZ -> new JdbcColumnType(source.kind().name(), source);
      case VARCHAR,
          HUGEINT,
          UHUGEINT,
          BIGNUM,
          JSON,
          ENUM,
          BIT,
          UUID,
          TIME,
          TIMETZ,
          INTERVAL,
          GEOMETRY,
          VARIANT,
          LIST,
          ARRAY,
          STRUCT,
          TUPLE,
          MAP,
          UNION ->
          of("TEXT");
    };
  }

  private static boolean isNumberEnough(DataType decimal) {
    return decimal.size() <= (decimal.scale() == 0 ? LONG_DIGITS : DeclaredType.DOUBLE_DIGITS);
  }

  static JdbcColumnType of(String name) {
    DeclaredType declared = DeclaredType.parse(name);
    DataType promised = declared.promised();
    return switch (declared.affinity()) {
      case TEXT -> new JdbcColumnType(name, requireNonNullElse(promised, DataType.VARCHAR));
      case INTEGER ->
          new JdbcColumnType(
              name, declared.base().equals("SMALLINT") ? DataType.SMALLINT : DataType.BIGINT);
      case REAL -> new JdbcColumnType(name, DataType.DOUBLE, NO_NAN);
      case NONE -> new JdbcColumnType(name, null, NO_NAN);
      case NUMERIC -> new JdbcColumnType(name, promised, NO_NAN.and(STAYS_TEXT).and(KEEPS_DIGITS));
    };
  }

  static boolean isDecimalText(JdbcColumn column) {
    return DeclaredType.parse(column.typeName()).base().equals(DeclaredType.DECIMAL_TEXT);
  }

  /** The integer or floating-point number that prints as a decimal, if there is one. */
  private static @Nullable Object number(DecimalVector decimals, int row) {
    long digits = decimals.getDataBuffer().getLong(16L * row);
    boolean fitsLong = decimals.getDataBuffer().getLong(16L * row + 8) == digits >> 63;
    if (fitsLong && ShortDecimals.isShort(digits, decimals.getScale())) {
      return ShortDecimals.number(digits, decimals.getScale());
    }
    BigDecimal plain = decimals.getObjectNotNull(row).stripTrailingZeros();
    if (plain.scale() <= 0) {
      BigInteger whole = plain.toBigInteger();
      return whole.bitLength() < Long.SIZE ? whole.longValue() : null;
    }
    double near = Double.parseDouble(plain.toString());
    return plain.precision() <= DeclaredType.DOUBLE_DIGITS
            || new BigDecimal(NumberOutput.toString(near, true)).compareTo(plain) == 0
        ? near
        : null;
  }

  static DataType delivered(DataType source, JdbcColumn column) {
    DataType held = column.type() == null ? requireNonNull(forNew(source).held()) : column.type();
    if (source.kind() == TypeKind.UBIGINT && held.kind() == TypeKind.DECIMAL) {
      // As a decimal, it meets the rule on digits.
      return held;
    }
    // Times are kept as text, which has room for any fraction.
    return held.kind() == source.kind() && held.kind().hasFraction()
        ? source
        : DeliveredTypes.of(source, held);
  }

  /** A column's values as they are bound: times as the text that SQLite's functions read. */
  static JavaValues.Factory values(JdbcColumn column) {
    boolean keepsText =
        DeclaredType.parse(column.typeName()).affinity() == DeclaredType.Affinity.TEXT;
    return (vector, type) -> values(vector, type, keepsText);
  }

  private static String withMinutes(String instant) {
    return instant.endsWith("+00") ? instant.concat(":00") : instant;
  }

  private static IntFunction<Object> values(FieldVector vector, DataType type, boolean keepsText) {
    IntFunction<Object> text = JavaValues.text(vector, type);
    return switch (type.kind()) {
      case DATE, TIME, TIMESTAMP -> text;
      case TIMESTAMPTZ -> row -> withMinutes((String) text.apply(row));
      case DECIMAL ->
          keepsText
              ? text
              : row -> {
                Object number = number((DecimalVector) vector, row);
                return number != null ? number : text.apply(row);
              };
      default -> JavaValues.of(vector, type);
    };
  }
}
