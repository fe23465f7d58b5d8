package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.write.Rule;
import dev.waybill.jdbc.write.Rules;
import dev.waybill.jdbc.write.StoredType;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/** SQL Server's types as a target's. */
final class SqlServerTypes {
  private static final int LONGEST_SIZED = 4000;

  /** A clustered key has 900 bytes. */
  private static final int KEY_CHARACTERS = 450;

  private static final int MOST_FRACTION_DIGITS = 7;
  private static final int UTF_8_CODE_PAGE = 65001;
  private static final int UNLIMITED = -1;

  private SqlServerTypes() {}

  static StoredType forNew(DataType source, boolean key, int keyColumns) {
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
        StoredType text =
            of("nvarchar", key && (units == UNLIMITED || units > keyLength) ? keyLength : units, 0);
        // Keys that differ only in letter case must stay apart.
        yield key
            ? new StoredType(
                text.name() + " COLLATE Latin1_General_100_BIN2", text.held(), text.rule())
            : text;
      }
    };
  }

  static StoredType of(String base, int size, int scale) {
    return of(base, size, scale, 0);
  }

  /**
   * @param size the precision or length; -1 for {@code max}
   * @param codePage of a column that is not Unicode
   */
  static StoredType of(String base, int size, int scale, int codePage) {
    String sized = base + "(" + (size == UNLIMITED ? "max" : size) + ")";
    String timed = base + "(" + scale + ")";
    return switch (base) {
      case "bit" -> new StoredType(base, DataType.BOOLEAN);
      case "tinyint" -> new StoredType(base, DataType.of(TypeKind.UTINYINT));
      case "smallint" -> new StoredType(base, DataType.SMALLINT);
      case "int" -> new StoredType(base, DataType.INTEGER);
      case "bigint" -> new StoredType(base, DataType.BIGINT);
      case "real" ->
          new StoredType(base, DataType.FLOAT, Rules.finite().and(SqlServerTypes::normal));
      case "float" ->
          new StoredType(base, DataType.DOUBLE, Rules.finite().and(SqlServerTypes::normal));
      case "decimal", "numeric" ->
          new StoredType("%s(%s,%s)".formatted(base, size, scale), DataType.decimal(size, scale));
      case "money" -> new StoredType(base, DataType.decimal(19, 4), money(Long.SIZE));
      case "smallmoney" -> new StoredType(base, DataType.decimal(10, 4), money(Integer.SIZE));
      case "uniqueidentifier" -> new StoredType(base, DataType.of(TypeKind.UUID));
      case "binary" -> new StoredType(sized, DataType.BLOB, Rules.exactBytes(size));
      case "varbinary" ->
          new StoredType(
              sized,
              DataType.BLOB,
              size == UNLIMITED
                  ? Rule.NONE
                  : (vector, row) ->
                      ((VarBinaryVector) vector).getValueLength(row) > size
                          ? "is longer than the column; widen it"
                          : null);
      case "image" -> new StoredType(base, DataType.BLOB);
      case "date" -> new StoredType(base, DataType.DATE, Rules.years(1));
      case "time" ->
          new StoredType(timed, DataType.sized(TypeKind.TIME, scale), Rules.beforeMidnight());
      case "datetime2" ->
          new StoredType(timed, DataType.sized(TypeKind.TIMESTAMP, scale), Rules.years(1));
      case "datetimeoffset" ->
          new StoredType(timed, DataType.sized(TypeKind.TIMESTAMPTZ, scale), Rules.years(1));
      case "datetime" ->
          new StoredType(
              base,
              DataType.sized(TypeKind.TIMESTAMP, 3),
              Rules.years(1753)
                  .and(
                      Rules.micros(
                          micros ->
                              Set.of(0L, 3000L, 7000L).contains(Math.floorMod(micros, 10_000L)),
                          "would be rounded to a 300th of a second; make the column a datetime2")));
      case "smalldatetime" ->
          new StoredType(
              base,
              DataType.sized(TypeKind.TIMESTAMP, 0),
              Rules.years(1900)
                  .and(
                      Rules.micros(
                          micros -> micros % 60_000_000 == 0,
                          "would be rounded to a minute; make the column a datetime2")));
      case "nchar", "nvarchar" ->
          new StoredType(
              sized, DataType.VARCHAR, size == UNLIMITED ? Rule.NONE : Rules.longest(size));
      case "char", "varchar" ->
          new StoredType(
              sized,
              DataType.VARCHAR,
              size == UNLIMITED
                  ? encodable(codePage)
                  : Rules.longest(size).and(encodable(codePage)));
      case "text" -> new StoredType(base, DataType.VARCHAR, encodable(codePage));
      default -> new StoredType(base, DataType.VARCHAR);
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
  private static Rule money(int bits) {
    return (vector, row) ->
        vector instanceof DecimalVector decimals
                && decimals.getObjectNotNull(row).movePointRight(4).toBigInteger().bitLength()
                    >= bits
            ? "is outside the column's range; make the column a decimal"
            : null;
  }

  /** The server puts a question mark or a likeness for a character that the code page lacks. */
  private static Rule encodable(int codePage) {
    if (codePage == UTF_8_CODE_PAGE) {
      return Rule.NONE;
    }
    String name =
        Stream.of("windows-" + codePage, "ms" + codePage, "cp" + codePage)
            .filter(Charset::isSupported)
            .findFirst()
            .orElse("US-ASCII");
    CharsetEncoder encoder = Charset.forName(name).newEncoder();
    return Rules.text(
        encoder::canEncode,
        "has a character that the column's code page lacks; make the column an nvarchar");
  }
}
