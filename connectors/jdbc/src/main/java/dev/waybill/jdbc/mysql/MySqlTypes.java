package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.type.DeliveredTypes;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.type.ValueRule;
import dev.waybill.jdbc.type.ValueRules;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.jspecify.annotations.Nullable;

/** MySQL's types as a target's: for new columns, and of existing ones. */
final class MySqlTypes {
  private static final int LONGEST_VARCHAR = 255;

  /** A row's VARCHARs take four bytes a character, of 65,535 in all. */
  private static final int CHARACTERS_PER_ROW = 12_000;

  /** A key has 3,072 bytes. */
  private static final int CHARACTERS_PER_KEY = 760;

  /** A BOOLEAN column is described so. It takes booleans, and any other byte too. */
  private static final String BOOLEAN_AS_DESCRIBED = "tinyint(1)";

  private static final Pattern ARGUMENTS = Pattern.compile("\\((\\d+)(?:,(\\d+))?\\)");
  private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

  private MySqlTypes() {}

  /**
   * @param keepsJson whether the server keeps JSON as it is written; MySQL rounds its numbers
   * @param keyCollation one that tells all texts apart
   */
  static JdbcColumnType forNew(
      DataType source, boolean key, TableRequest table, boolean keepsJson, String keyCollation) {
    int keyLength =
        Math.min(LONGEST_VARCHAR, CHARACTERS_PER_KEY / Math.max(1, table.primaryKey().size()));
    // Keys that differ only in letter case, accents or trailing spaces must stay apart.
    String text =
        key
            ? "VARCHAR(%s) COLLATE %s"
                .formatted(
                    source.kind() == TypeKind.VARCHAR && source.size() > 0
                        ? Math.min(source.size(), keyLength)
                        : keyLength,
                    keyCollation)
            : "LONGTEXT";
    int digits = Math.min(source.size(), DataType.MICROSECONDS);
    String name =
        switch (source.kind()) {
          case BOOLEAN -> "BOOLEAN";
          case TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, DATE -> source.kind().name();
          case UTINYINT, USMALLINT, UINTEGER, UBIGINT ->
              source.kind().name().substring(1) + " UNSIGNED";
          case HUGEINT, UHUGEINT -> "DECIMAL(39,0)";
          // MySQL's scale ends at 30.
          case DECIMAL -> source.scale() > 30 ? text : source.toString();
          case VARCHAR -> !key && fitsInRow(source, table) ? source.toString() : text;
          case UUID -> "CHAR(36)";
          case BIGNUM, ENUM, BIT, TIMETZ, INTERVAL, GEOMETRY -> text;
          case BLOB -> key ? "VARBINARY(" + keyLength + ")" : "LONGBLOB";
          case TIME -> "TIME(" + digits + ")";
          case TIMESTAMP, TIMESTAMPTZ -> "DATETIME(" + digits + ")";
          case JSON, VARIANT, LIST, ARRAY, STRUCT, TUPLE, MAP, UNION ->
              keepsJson && !key ? "JSON" : text;
        };
    return name.equals("JSON") ? new JdbcColumnType(name, DataType.JSON) : of(name);
  }

  private static boolean fitsInRow(DataType type, TableRequest table) {
    // InnoDB moves only columns of 256 bytes and more out of a row's 8 KB.
    int[] sizes =
        table.columns().stream()
            .map(Column::type)
            .filter(each -> each.kind() == TypeKind.VARCHAR && each.size() <= LONGEST_VARCHAR)
            .mapToInt(DataType::size)
            .toArray();
    return type.size() > 0
        && type.size() <= LONGEST_VARCHAR
        && IntStream.of(sizes).sum() <= CHARACTERS_PER_ROW
        && IntStream.of(sizes).filter(size -> size < 64).sum() <= 1200;
  }

  /**
   * What an existing column holds.
   *
   * @param zone that of the instants which it was made for; null if it was not
   * @param loadsZone that in which this load would store them
   */
  static JdbcColumnType of(String name, @Nullable String zone, String loadsZone) {
    JdbcColumnType type = of(name);
    if (zone == null || !isDatetime(name)) {
      return type;
    }
    String refusal =
        "would be stored in %s, and the column has its instants in %2$s; load with --time-zone %2$s"
            .formatted(loadsZone, Texts.printable(zone));
    return new JdbcColumnType(
        name,
        DataType.sized(TypeKind.TIMESTAMPTZ, requireNonNull(type.held()).size()),
        zone.equals(loadsZone) ? type.rule() : (vector, row) -> refusal);
  }

  /**
   * The type that an existing column is widened to.
   *
   * @param usual that of a new column for such values
   */
  static JdbcColumnType widened(JdbcColumn column, DataType type, JdbcColumnType usual) {
    if (type.kind() != TypeKind.TIMESTAMPTZ) {
      return usual;
    }
    // It stays a TIMESTAMP, or a DATETIME in its zone.
    int digits = requireNonNull(usual.held()).size();
    return new JdbcColumnType(
        column.typeName().replaceFirst("\\W.*|$", "(" + digits + ")"),
        DataType.sized(TypeKind.TIMESTAMPTZ, digits),
        column.rule());
  }

  private static boolean isDatetime(String name) {
    return name.toLowerCase(Locale.ROOT).startsWith("datetime");
  }

  /** The type in which a column's values are sent. */
  static DataType delivered(DataType source, JdbcColumn column) {
    DataType held = column.type();
    if (column.typeName().equals(BOOLEAN_AS_DESCRIBED)) {
      return source.equals(DataType.BOOLEAN) ? source : DataType.of(TypeKind.TINYINT);
    }
    if (held != null && isDatetime(column.typeName())) {
      return DeliveredTypes.of(source, DataType.sized(TypeKind.TIMESTAMP, held.size()));
    }
    return held != null && held.kind() == TypeKind.TIME && source.kind() == TypeKind.INTERVAL
        ? source
        : DeliveredTypes.of(source, held);
  }

  /** What a column holds. The rules are for the changes that the server makes without a warning. */
  static JdbcColumnType of(String name) {
    if (name.equals(BOOLEAN_AS_DESCRIBED)) {
      return new JdbcColumnType(name, null);
    }
    String lower = name.toLowerCase(Locale.ROOT);
    boolean unsigned = lower.contains(" unsigned");
    Matcher arguments = ARGUMENTS.matcher(name);
    int size = arguments.find() ? Integer.parseInt(arguments.group(1)) : 0;
    int scale = size > 0 && arguments.group(2) != null ? Integer.parseInt(arguments.group(2)) : -1;
    String base = lower.split("[ (]", -1)[0];
    return switch (base) {
      case "boolean" -> new JdbcColumnType(name, DataType.BOOLEAN);
      case "tinyint", "smallint", "bigint", "integer" ->
          new JdbcColumnType(
              name,
              DataType.of(TypeKind.valueOf((unsigned ? "U" : "") + base.toUpperCase(Locale.ROOT))));
      case "int", "mediumint" ->
          new JdbcColumnType(name, DataType.of(unsigned ? TypeKind.UINTEGER : TypeKind.INTEGER));
      case "bit" ->
          new JdbcColumnType(name, size == 1 ? DataType.BOOLEAN : DataType.of(TypeKind.UBIGINT));
      case "year" -> new JdbcColumnType(name, DataType.SMALLINT, MySqlTypes::year);
      case "decimal" ->
          new JdbcColumnType(
              name,
              size > DataType.MAX_DECIMAL_PRECISION
                  ? null
                  : DataType.decimal(size, Math.max(0, scale)));
      case "float", "double" ->
          new JdbcColumnType(
              name,
              base.equals("float") ? DataType.FLOAT : DataType.DOUBLE,
              scale < 0 ? ValueRules.finite() : ValueRules.finite().and(places(scale)));
      case "date" -> new JdbcColumnType(name, DataType.DATE, ValueRules.years(1));
      case "datetime" ->
          new JdbcColumnType(name, DataType.sized(TypeKind.TIMESTAMP, size), ValueRules.years(1));
      case "timestamp" ->
          new JdbcColumnType(
              name, DataType.sized(TypeKind.TIMESTAMPTZ, size), ValueRules.years(1970));
      case "time" -> new JdbcColumnType(name, DataType.sized(TypeKind.TIME, size), clock(size));
      case "char" ->
          new JdbcColumnType(
              name,
              DataType.VARCHAR,
              ValueRules.text(
                  text -> !text.endsWith(" "),
                  "ends in a space, which a CHAR column drops; make it a VARCHAR, or trim the value in --select"));
      case "varchar" -> new JdbcColumnType(name, DataType.VARCHAR).withLength(size);
      case "enum" ->
          new JdbcColumnType(
              name,
              DataType.VARCHAR,
              ValueRules.text(
                  new HashSet<>(labels(name))::contains,
                  "is none of the column's labels; add it to the ENUM"));
      case "set" -> new JdbcColumnType(name, DataType.VARCHAR, members(labels(name)));
      case "binary" -> new JdbcColumnType(name, DataType.BLOB, ValueRules.exactBytes(size));
      case "varbinary",
          "tinyblob",
          "blob",
          "mediumblob",
          "longblob",
          "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection" ->
          new JdbcColumnType(name, DataType.BLOB);
      // MariaDB describes its JSON columns as LONGTEXT.
      case "json" -> new JdbcColumnType(name, DataType.JSON, BinaryJson::refusal);
      default -> new JdbcColumnType(name, DataType.VARCHAR);
    };
  }

  private static @Nullable String year(FieldVector vector, int row) {
    long year = ((BaseIntVector) vector).getValueAsLong(row);
    return year >= 0 && year < 100
        ? "would become a year of this century or the last; write it with four digits"
        : null;
  }

  private static ValueRule places(int scale) {
    return (vector, row) -> {
      String digits =
          vector instanceof Float4Vector floats
              ? NumberOutput.toString(floats.get(row), true)
              : NumberOutput.toString(((Float8Vector) vector).get(row), true);
      return new BigDecimal(digits).stripTrailingZeros().scale() > scale
          ? "would be rounded to %s; widen the column, or round it in --select"
              .formatted(Texts.count(scale, "decimal place"))
          : null;
    };
  }

  /** A TIME column also takes an interval of hours and less. */
  private static ValueRule clock(int digits) {
    long step = BigInteger.TEN.pow(DataType.NANOSECONDS - digits).longValue();
    return (vector, row) -> {
      ArrowBuf data = vector.getDataBuffer();
      return vector instanceof IntervalMonthDayNanoVector
              && (data.getLong(16L * row) != 0 || data.getLong(16L * row + 8) % step != 0)
          ? "has months, days or a fraction that the column does not hold; convert it in --select"
          : null;
    };
  }

  private static List<String> labels(String type) {
    return LABEL
        .matcher(type)
        .results()
        .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
        .toList();
  }

  private static ValueRule members(List<String> labels) {
    return ValueRules.text(
        text -> {
          List<String> given = text.isEmpty() ? List.of() : List.of(text.split(",", -1));
          return labels.stream().filter(given::contains).toList().equals(given);
        },
        "is not a list of the column's labels in their order; convert it in --select");
  }
}
