package dev.waybill.jdbc.generic;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.type.JdbcColumnType;
import dev.waybill.jdbc.type.ValueRule;
import dev.waybill.jdbc.type.ValueRules;
import dev.waybill.jdbc.write.Bookkeeping;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Chooses a target's types from those that its driver lists. */
final class GenericTypes implements Bookkeeping {
  private record Offered(int jdbcType, String name, long precision) {}

  private static final int KEY_LENGTH = 255;

  /** A VARCHAR this long is as good as one without a limit, and better than a CLOB. */
  private static final int UNLIMITED = 1_000_000;

  private final List<Offered> offered;

  GenericTypes(DatabaseMetaData metadata) throws SQLException {
    offered =
        RowReader.readAll(
            metadata.getTypeInfo(),
            row ->
                new Offered(
                    row.getInt("DATA_TYPE"), row.getString("TYPE_NAME"), row.getLong("PRECISION")));
  }

  private Optional<Offered> find(int... jdbcTypes) {
    // A driver lists the closest match for each type first.
    return Arrays.stream(jdbcTypes)
        .boxed()
        .flatMap(wanted -> offered.stream().filter(type -> type.jdbcType() == wanted))
        .findFirst();
  }

  JdbcColumnType forNew(DataType source, boolean key) {
    Optional<JdbcColumnType> chosen =
        switch (source.kind()) {
          case BOOLEAN -> plain(Types.BOOLEAN, Types.SMALLINT);
          case TINYINT, UTINYINT, SMALLINT -> plain(Types.SMALLINT, Types.INTEGER, Types.BIGINT);
          case USMALLINT, INTEGER -> plain(Types.INTEGER, Types.BIGINT);
          case UINTEGER, BIGINT -> plain(Types.BIGINT).or(() -> decimal(19, 0));
          case UBIGINT -> decimal(20, 0);
          case FLOAT -> plain(Types.REAL, Types.DOUBLE);
          case DOUBLE -> plain(Types.DOUBLE);
          case DECIMAL -> decimal(source.size(), source.scale());
          case BLOB ->
              Optional.of(
                  plain(Types.BLOB, Types.LONGVARBINARY, Types.VARBINARY)
                      .orElseThrow(() -> lacking(source)));
          case DATE -> plain(Types.DATE);
          case TIME -> timed(Types.TIME, source);
          case TIMESTAMP -> timed(Types.TIMESTAMP, source);
          case TIMESTAMPTZ -> timed(Types.TIMESTAMP_WITH_TIMEZONE, source);
          case VARCHAR,
              HUGEINT,
              UHUGEINT,
              BIGNUM,
              JSON,
              ENUM,
              BIT,
              UUID,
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
              Optional.empty();
        };
    return chosen.or(() -> text(key)).orElseThrow(() -> lacking(source));
  }

  @Override
  public String longText() {
    return forNew(DataType.VARCHAR, false).name();
  }

  @Override
  public String keyText() {
    return forNew(DataType.VARCHAR, true).name();
  }

  @Override
  public String bigInteger() {
    return forNew(DataType.BIGINT, false).name();
  }

  private static LoadException lacking(DataType source) {
    return new LoadException(
        ErrorCode.UNSUPPORTED_TYPE,
        "the driver lists no type for values of type %s; create the table yourself and use --mode append"
            .formatted(source));
  }

  private Optional<JdbcColumnType> plain(int... jdbcTypes) {
    return find(jdbcTypes).map(type -> of(type.name(), type.jdbcType(), 0, 0));
  }

  private Optional<JdbcColumnType> decimal(int precision, int scale) {
    return find(Types.DECIMAL, Types.NUMERIC)
        .filter(type -> type.precision() >= precision)
        .map(
            type ->
                of(
                    "%s(%s,%s)".formatted(type.name(), precision, scale),
                    Types.DECIMAL,
                    precision,
                    scale));
  }

  private Optional<JdbcColumnType> timed(int jdbcType, DataType source) {
    // The digits follow the first word, as in TIMESTAMP(6) WITH TIME ZONE.
    return find(jdbcType)
        .map(
            type ->
                of(
                    type.name().replaceFirst("^\\w+", "$0(" + source.size() + ")"),
                    jdbcType,
                    0,
                    source.size()));
  }

  private Optional<JdbcColumnType> text(boolean key) {
    Optional<Offered> varying = find(Types.VARCHAR);
    Optional<JdbcColumnType> longest =
        varying.map(
            type ->
                of(
                    type.precision() <= 0
                        ? type.name()
                        : "%s(%s)"
                            .formatted(
                                type.name(),
                                key ? Math.min(KEY_LENGTH, type.precision()) : type.precision()),
                    Types.VARCHAR,
                    0,
                    0));
    return key
            || varying
                .filter(type -> type.precision() <= 0 || type.precision() >= UNLIMITED)
                .isPresent()
        ? longest
        : plain(Types.CLOB, Types.LONGVARCHAR).or(() -> longest);
  }

  /** What a column of a JDBC type holds. */
  static JdbcColumnType of(String name, int jdbcType, int size, int scale) {
    return switch (jdbcType) {
      case Types.BIT, Types.BOOLEAN -> new JdbcColumnType(name, DataType.BOOLEAN);
      case Types.TINYINT, Types.SMALLINT -> new JdbcColumnType(name, DataType.SMALLINT);
      case Types.INTEGER -> new JdbcColumnType(name, DataType.INTEGER);
      case Types.BIGINT -> new JdbcColumnType(name, DataType.BIGINT);
      case Types.REAL -> new JdbcColumnType(name, DataType.FLOAT);
      case Types.FLOAT, Types.DOUBLE -> new JdbcColumnType(name, DataType.DOUBLE);
      case Types.DECIMAL, Types.NUMERIC -> {
        int digits =
            size <= 0
                ? DataType.MAX_DECIMAL_PRECISION
                : Math.min(size, DataType.MAX_DECIMAL_PRECISION);
        yield new JdbcColumnType(
            name, DataType.decimal(digits, Math.max(0, Math.min(scale, digits))));
      }
      case Types.BINARY ->
          name.equalsIgnoreCase("UUID")
              ? new JdbcColumnType(name, DataType.of(TypeKind.UUID))
              : new JdbcColumnType(
                  name, DataType.BLOB, size > 0 ? ValueRules.exactBytes(size) : ValueRule.NONE);
      case Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          new JdbcColumnType(name, DataType.BLOB);
      case Types.DATE -> new JdbcColumnType(name, DataType.DATE, ValueRules.years(1));
      case Types.TIME ->
          new JdbcColumnType(
              name, DataType.sized(TypeKind.TIME, scale), ValueRules.beforeMidnight());
      case Types.TIMESTAMP -> timestamp(name, TypeKind.TIMESTAMP, scale);
      case Types.TIMESTAMP_WITH_TIMEZONE -> timestamp(name, TypeKind.TIMESTAMPTZ, scale);
      // The standard lets a database cut spaces that do not fit.
      case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR ->
          new JdbcColumnType(
              name,
              DataType.VARCHAR,
              size <= 0 || size >= UNLIMITED ? ValueRule.NONE : ValueRules.longest(size),
              jdbcType == Types.VARCHAR && size < UNLIMITED ? Math.max(0, size) : 0);
      default -> new JdbcColumnType(name, DataType.VARCHAR);
    };
  }

  private static JdbcColumnType timestamp(String name, TypeKind kind, int digits) {
    return new JdbcColumnType(
        name, DataType.sized(kind, Math.min(digits, DataType.NANOSECONDS)), ValueRules.years(1));
  }
}
