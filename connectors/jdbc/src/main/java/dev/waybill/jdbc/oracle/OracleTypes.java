package dev.waybill.jdbc.oracle;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.type.ValueRule;
import dev.waybill.jdbc.type.ValueRules;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Oracle's types as a target's. */
final class OracleTypes {
  /** Four bytes a character, of the 4,000 that a VARCHAR2 has. */
  private static final int LONGEST_SIZED = 1000;

  private static final int LONGEST_VARCHAR2 = 4000;
  private static final int KEY_LENGTH = 255;
  private static final ValueRule NOT_EMPTY =
      (vector, row) ->
          vector instanceof BaseVariableWidthVector varying && varying.getValueLength(row) == 0
              ? "would become NULL, as Oracle has no empty values; ask for that with nullif in --select"
              : null;

  private OracleTypes() {}

  static JdbcColumnType forNew(DataType source, boolean key) {
    return switch (source.kind()) {
      case BOOLEAN -> number(1, 0);
      case TINYINT, UTINYINT -> number(3, 0);
      case SMALLINT, USMALLINT -> number(5, 0);
      case INTEGER, UINTEGER -> number(10, 0);
      case BIGINT -> number(19, 0);
      case UBIGINT -> number(20, 0);
      case DECIMAL -> number(source.size(), source.scale());
      case FLOAT -> of("BINARY_FLOAT", null, null);
      case DOUBLE -> of("BINARY_DOUBLE", null, null);
      case BLOB -> of(key ? "RAW(" + KEY_LENGTH + ")" : "BLOB", null, null);
      case DATE ->
          new JdbcColumnType("DATE", source, ValueRules.years(1).and(OracleTypes::gregorian));
      case TIMESTAMP -> of("TIMESTAMP(" + source.size() + ")", null, source.size());
      case TIMESTAMPTZ ->
          of("TIMESTAMP(" + source.size() + ") WITH TIME ZONE", null, source.size());
      case VARCHAR ->
          source.size() > 0 && source.size() <= LONGEST_SIZED ? text(source.size()) : unsized(key);
      case HUGEINT, UHUGEINT, UUID, TIME, TIMETZ, INTERVAL, ENUM -> text(KEY_LENGTH);
      case BIGNUM, JSON, BIT, GEOMETRY, VARIANT, LIST, ARRAY, STRUCT, TUPLE, MAP, UNION ->
          unsized(key);
    };
  }

  /** The type that a column is widened to; null where Oracle would change only an empty column. */
  static @Nullable JdbcColumnType widened(JdbcColumn column, DataType type) {
    if (column.holdsText()) {
      return text(LONGEST_VARCHAR2);
    }
    if (type.kind() == TypeKind.TIMESTAMPTZ) {
      // It keeps its kind of zone.
      return of(
          column.typeName().replaceFirst("\\d", String.valueOf(type.size())), null, type.size());
    }
    return type.kind() == TypeKind.DOUBLE ? null : forNew(type, false);
  }

  private static JdbcColumnType number(int precision, int scale) {
    return of("NUMBER", precision, scale);
  }

  private static JdbcColumnType text(int length) {
    return of("VARCHAR2(" + length + " CHAR)", null, null);
  }

  private static JdbcColumnType unsized(boolean key) {
    return key ? text(KEY_LENGTH) : of("CLOB", null, null);
  }

  /** What a column holds, given as the data dictionary has it. */
  static JdbcColumnType of(String name, @Nullable Integer precision, @Nullable Integer scale) {
    String base = name.split("[ (]", -1)[0];
    return switch (base) {
      case "NUMBER" ->
          scale == null
              ? new JdbcColumnType(name, null, digits(DataType.MAX_DECIMAL_PRECISION))
              : sized(requireNonNullElse(precision, DataType.MAX_DECIMAL_PRECISION), scale);
      // Its precision counts bits, and it rounds to the digits that those take.
      case "FLOAT" ->
          new JdbcColumnType(
              name,
              null,
              digits((int) Math.ceil(requireNonNullElse(precision, 126) * Math.log10(2))));
      case "BINARY_FLOAT" -> new JdbcColumnType(name, DataType.FLOAT);
      case "BINARY_DOUBLE" -> new JdbcColumnType(name, DataType.DOUBLE);
      case "BOOLEAN" -> new JdbcColumnType(name, DataType.BOOLEAN);
      case "DATE", "TIMESTAMP" ->
          new JdbcColumnType(
              name,
              DataType.sized(
                  name.endsWith("ZONE") ? TypeKind.TIMESTAMPTZ : TypeKind.TIMESTAMP,
                  requireNonNullElse(scale, 0)),
              ValueRules.years(1).and(OracleTypes::gregorian));
      case "RAW", "BLOB" -> new JdbcColumnType(name, DataType.BLOB, NOT_EMPTY);
      default -> new JdbcColumnType(name, DataType.VARCHAR, NOT_EMPTY);
    };
  }

  private static JdbcColumnType sized(int precision, int scale) {
    String name = "NUMBER(%s,%s)".formatted(precision, scale);
    return scale >= 0 && scale <= precision
        ? new JdbcColumnType(name, DataType.decimal(precision, scale))
        : new JdbcColumnType(
            name, null, numbers(value -> value.signum() == 0 || value.scale() <= scale));
  }

  private static ValueRule digits(int most) {
    return numbers(value -> value.precision() <= most);
  }

  /** For a column that takes integers, decimals and numbers written as text. */
  private static ValueRule numbers(Predicate<BigDecimal> holds) {
    return (vector, row) -> {
      try {
        String text =
            vector instanceof BaseIntVector integers
                ? Long.toString(integers.getValueAsLong(row))
                : vector.getObject(row).toString();
        return holds.test(new BigDecimal(text).stripTrailingZeros())
            ? null
            : "would be rounded; widen the column, or round it in --select";
      } catch (NumberFormatException e) {
        return "is not a number; convert it in --select";
      }
    };
  }

  /** Oracle's calendar goes from 4 to 15 October 1582. */
  private static @Nullable String gregorian(FieldVector vector, int row) {
    long skipped = ValueRules.epochDay(vector, row) - LocalDate.of(1582, 10, 5).toEpochDay();
    return skipped >= 0 && skipped < 10
        ? "is one of the ten days that Oracle's calendar lacks; convert it in --select"
        : null;
  }
}
