package dev.waybill.jdbc;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.RowPass;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.generic.GenericDatabase;
import dev.waybill.jdbc.generic.GenericSource;
import dev.waybill.jdbc.mysql.MySql;
import dev.waybill.jdbc.mysql.MySqlSource;
import dev.waybill.jdbc.oracle.Oracle;
import dev.waybill.jdbc.oracle.OracleSource;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.read.ResultSetPass;
import dev.waybill.jdbc.read.StandardTypes;
import dev.waybill.jdbc.sqlite.Sqlite;
import dev.waybill.jdbc.sqlite.SqliteSource;
import dev.waybill.jdbc.sqlserver.SqlServer;
import dev.waybill.jdbc.sqlserver.SqlServerSource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Function;

/**
 * The rows of the caller's own query, for {@code Load.from}. The result set is read once, and left
 * open.
 */
public final class JdbcRows implements CallerRows {
  private final ResultSet result;

  private JdbcRows(ResultSet result) {
    this.result = result;
  }

  /** Takes a result set that is before its first row. */
  public static CallerRows of(ResultSet result) {
    return new JdbcRows(result);
  }

  @Override
  public String description() {
    return "the result set";
  }

  @Override
  public RowPass open(LoadContext context) {
    try {
      if (wasMoved()) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "the result set is past its start, so rows would be missed; do not call next() on it");
      }
      Statement statement = result.getStatement();
      String product =
          statement == null ? "" : statement.getConnection().getMetaData().getDatabaseProductName();
      return new ResultSetPass(result, description(), decodings(product, context), context);
    } catch (SQLException e) {
      throw ResultSetPass.failure(description(), e);
    }
  }

  private boolean wasMoved() {
    try {
      return result.getRow() > 0;
    } catch (SQLException e) {
      // A driver need not count the rows of a result that only moves forward.
      return false;
    }
  }

  /** The dialects are asked only for their types, so their locations lead nowhere. */
  static Function<ResultColumn, List<Decoding>> decodings(String product, LoadContext context) {
    return switch (product) {
      case "MySQL", "MariaDB" -> {
        MySqlSource dialect = new MySqlSource(new MySql(Location.of("mysql://none/none"), context));
        yield column -> mySql(column, dialect);
      }
      case "SQLite" -> new SqliteSource(new Sqlite(Location.of("sqlite:none"), context))::decodings;
      case "Microsoft SQL Server" ->
          new SqlServerSource(new SqlServer(Location.of("sqlserver://none/none"), context))
              ::decodings;
      case "Oracle" ->
          new OracleSource(new Oracle(Location.of("oracle://none/none"), context))::decodings;
      default -> {
        GenericSource dialect =
            new GenericSource(new GenericDatabase(Location.of("jdbc:none"), context));
        yield column -> product.equals("PostgreSQL") ? postgres(column) : dialect.decodings(column);
      }
    };
  }

  /** The caller's connection lacks the settings that the dialect gives its own. */
  private static List<Decoding> mySql(ResultColumn column, MySqlSource dialect) {
    if (column.typeName().equals("TIMESTAMP")) {
      ResultColumn local =
          new ResultColumn(column.name(), Types.TIMESTAMP, "DATETIME", 0, 0, false);
      return List.of(
          dialect
              .decodings(local)
              .get(0)
              .noting("is read as the session shows it, without a zone"));
    }
    // A driver calls TINYINT(1) a boolean, though it holds any byte.
    boolean flag =
        column.jdbcType() == Types.BOOLEAN
            || (column.jdbcType() == Types.BIT && column.precision() == 1);
    return flag ? List.of(Decodings.integer(TypeKind.SMALLINT)) : dialect.decodings(column);
  }

  /** The driver reports several types as others that do not hold their values. */
  private static List<Decoding> postgres(ResultColumn column) {
    return switch (column.typeName()) {
      case "INT2", "SMALLSERIAL" -> List.of(Decodings.integer(TypeKind.SMALLINT));
      case "INT4", "SERIAL" -> List.of(Decodings.integer(TypeKind.INTEGER));
      case "INT8", "BIGSERIAL" -> List.of(Decodings.integer(TypeKind.BIGINT));
      case "TIMESTAMPTZ" ->
          StandardTypes.instant(DataType.MICROSECONDS, Decodings.as(OffsetDateTime.class));
      case "UUID" -> StandardTypes.uuid();
      case "JSON", "JSONB" -> StandardTypes.text(DataType.JSON);
      case "TIME" ->
          List.of(
              Decodings.time(
                  DataType.MICROSECONDS,
                  // The driver's way to say 24:00.
                  Decodings.map(
                      Decodings.as(LocalTime.class),
                      time ->
                          time.equals(LocalTime.MAX)
                              ? Duration.ofDays(1)
                              : Duration.ofNanos(time.toNanoOfDay()))));
      case "MONEY", "TIMETZ", "BIT" -> StandardTypes.text(DataType.VARCHAR);
      default ->
          column.jdbcType() == Types.OTHER
              ? StandardTypes.text(DataType.VARCHAR)
              : StandardTypes.decodings(column);
    };
  }
}
