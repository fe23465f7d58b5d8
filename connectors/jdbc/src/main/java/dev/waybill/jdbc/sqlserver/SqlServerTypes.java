package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.type.ValueRule;
import dev.waybill.jdbc.type.ValueRules;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/** SQL Server's types as a target's. */
final class SqlServerTypes {
  static final String BINARY_COLLATION = "COLLATE Latin1_General_100_BIN2";

  private static final int LONGEST_SIZED = 4000;

  /** A clustered key has 900 bytes. */
  private static final int KEY_CHARACTERS = 450;

  private static final int MOST_FRACTION_DIGITS = 7;
  private static final int UTF_8_CODE_PAGE = 65001;
  static final int UNLIMITED = -1;

  private SqlServerTypes() {}

  static JdbcColumnType forNew(DataType source, boolean key, int keyColumns) {
    int digits = Math.min(source.size(), MOST_FRACTION_DIGITS);
    int keyLength = KEY_CHARACTERS / Math.max(1, keyColumns);
    return switch (source.kind()) {
      case BOOLEAN -> of("bit", 0, 0);
      case UTINYINT -> of("tinyint", 0, 0);
      case TINYINT, SMALLINT -> of("smallint", 0, 0);
      case USMALLINT, INTEGER -> of("int", 0, 0);
      case UINTEGER, BIGINT -> of("bigint", 0, 0);
      case UBIGINT -> of("decimal", 20, 0);
      case FLOAT -> of("real", 0, 0);
      case DOUBLE -> of("float", 0, 0);
      case DECIMAL -> of("decimal", source.size(), source.scale());
      case BLOB -> of("varbinary", key ? 2 * keyLength : UNLIMITED, 0);
      case UUID -> of("uniqueidentifier", 0, 0);
      case DATE -> of("date", 0, 0);
      case TIME -> of("time", 0, digits);
      case TIMESTAMP -> of("datetime2", 0, digits);
      case TIMESTAMPTZ -> of("datetimeoffset", 0, digits);
      case VARCHAR,
          HUGEINT,
          UHUGEINT,
          BIGNUM,
          JSON,
          ENUM,
          BIT,
          TIMETZ,
          INTERVAL,
          GEOMETRY,
          VARIANT,
          LIST,
          ARRAY,
          STRUCT,
          TUPLE,
          MAP,
          UNION -> {
        // A character may take two of the units that nvarchar counts.
        int units =
            source.kind() == TypeKind.VARCHAR
                    && source.size() > 0
                    && source.size() <= LONGEST_SIZED / 2
                ? 2 * source.size()
                : UNLIMITED;
        JdbcColumnType text =
            of("nvarchar", key && (units == UNLIMITED || units > keyLength) ? keyLength : units, 0);
        // Keys that differ only in letter case must stay apart.
        yield key ? text.followedBy(BINARY_COLLATION) : text;
      }
    };
  }

  static JdbcColumnType of(String base, int size, int scale) {
    return of(base, size, scale, 0);
  }

  /**
   * @param size the precision or length; -1 for {@code max}
   * @param codePage of a column that is not Unicode
   */
  static JdbcColumnType of(String base, int size, int scale, int codePage) {
    String sized = base + "(" + (size == UNLIMITED ? "max" : size) + ")";
    String timed = base + "(" + scale + ")";
    return switch (base) {
      case "bit" -> new JdbcColumnType(base, DataType.BOOLEAN);
      case "tinyint" -> new JdbcColumnType(base, DataType.of(TypeKind.UTINYINT));
      case "smallint" -> new JdbcColumnType(base, DataType.SMALLINT);
      case "int" -> new JdbcColumnType(base, DataType.INTEGER);
      case "bigint" -> new JdbcColumnType(base, DataType.BIGINT);
      case "real" ->
          new JdbcColumnType(base, DataType.FLOAT, ValueRules.finite().and(SqlServerTypes::normal));
      case "float" ->
          new JdbcColumnType(
              base, DataType.DOUBLE, ValueRules.finite().and(SqlServerTypes::normal));
      case "decimal", "numeric" ->
          new JdbcColumnType(
              "%s(%s,%s)".formatted(base, size, scale), DataType.decimal(size, scale));
      case "money" -> new JdbcColumnType(base, DataType.decimal(19, 4), money(Long.SIZE));
      case "smallmoney" -> new JdbcColumnType(base, DataType.decimal(10, 4), money(Integer.SIZE));
      case "uniqueidentifier" -> new JdbcColumnType(base, DataType.of(TypeKind.UUID));
      case "binary" -> new JdbcColumnType(sized, DataType.BLOB, ValueRules.exactBytes(size));
      case "varbinary" ->
          new JdbcColumnType(
              sized,
              DataType.BLOB,
              size == UNLIMITED
                  ? ValueRule.NONE
                  : (vector, row) ->
                      ((VarBinaryVector) vector).getValueLength(row) > size
                          ? "is longer than the column; widen it"
                          : null);
      case "image" -> new JdbcColumnType(base, DataType.BLOB);
      case "date" -> new JdbcColumnType(base, DataType.DATE, ValueRules.years(1));
      case "time" ->
          new JdbcColumnType(
              timed, DataType.sized(TypeKind.TIME, scale), ValueRules.beforeMidnight());
      case "datetime2" ->
          new JdbcColumnType(timed, DataType.sized(TypeKind.TIMESTAMP, scale), ValueRules.years(1));
      case "datetimeoffset" ->
          new JdbcColumnType(
              timed, DataType.sized(TypeKind.TIMESTAMPTZ, scale), ValueRules.years(1));
      case "datetime" ->
          new JdbcColumnType(
              base,
              DataType.sized(TypeKind.TIMESTAMP, 3),
              ValueRules.years(1753)
                  .and(
                      ValueRules.micros(
                          micros ->
                              Set.of(0L, 3000L, 7000L).contains(Math.floorMod(micros, 10_000L)),
                          "would be rounded to a 300th of a second; make the column a datetime2")));
      case "smalldatetime" ->
          new JdbcColumnType(
              base,
              DataType.sized(TypeKind.TIMESTAMP, 0),
              ValueRules.years(1900)
                  .and(
                      ValueRules.micros(
                          micros -> micros % 60_000_000 == 0,
                          "would be rounded to a minute; make the column a datetime2")));
      case "nchar", "nvarchar" ->
          new JdbcColumnType(
              sized,
              DataType.VARCHAR,
              size == UNLIMITED ? ValueRule.NONE : ValueRules.longest(size),
              base.equals("nvarchar") ? Math.max(0, size) : 0);
      case "char", "varchar" ->
          new JdbcColumnType(
              sized,
              DataType.VARCHAR,
              size == UNLIMITED
                  ? encodable(codePage)
                  : ValueRules.longest(size).and(encodable(codePage)),
              base.equals("varchar") ? Math.max(0, size) : 0);
      case "text" -> new JdbcColumnType(base, DataType.VARCHAR, encodable(codePage));
      default -> new JdbcColumnType(base, DataType.VARCHAR);
    };
  }

  private static @Nullable String normal(FieldVector vector, int row) {
    double size = Math.abs(((FloatingPointVector) vector).getValueAsDouble(row));
    return size != 0
            && size < (vector instanceof Float4Vector ? Float.MIN_NORMAL : Double.MIN_NORMAL)
        ? "is closer to zero than the column can hold; convert it in --select"
        : null;
  }

  /** Money is an integer of ten-thousandths, which the driver cuts to its width unchecked. */
  private static ValueRule money(int bits) {
    return (vector, row) ->
        vector instanceof DecimalVector decimals
                && decimals.getObjectNotNull(row).movePointRight(4).toBigInteger().bitLength()
                    >= bits
            ? "is outside the column's range; make the column a decimal"
            : null;
  }

  /** The server puts a question mark or a likeness for a character that the code page lacks. */
  private static ValueRule encodable(int codePage) {
    if (codePage == UTF_8_CODE_PAGE) {
      return ValueRule.NONE;
    }
    String name =
        Stream.of("windows-" + codePage, "ms" + codePage, "cp" + codePage)
            .filter(Charset::isSupported)
            .findFirst()
            .orElse("US-ASCII");
    CharsetEncoder encoder = Charset.forName(name).newEncoder();
    return ValueRules.text(
        encoder::canEncode,
        "has a character that the column's code page lacks; make the column an nvarchar");
  }
}
