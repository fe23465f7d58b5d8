package dev.waybill.compat.fasttransfer;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.sql.analysis.ForeignQuery;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The databases that both tools have, with FastTransfer's connection types for them. */
enum DatabaseKind {
  DUCKDB("duckdb duckdbstream", "duckdb"),
  POSTGRESQL("pgsql pgcopy adbc_pgsql", "pgcopy pgsql adbc_pgsql"),
  SQL_SERVER("mssql msoledbsql adbc_mssql", "msbulk adbc_mssql"),
  MYSQL("mysql", "mysqlbulk"),
  ORACLE("oraodp adbc_oracle", "orabulk oradirect adbc_oracle");

  private final String sourceTypes;
  private final String targetTypes;

  DatabaseKind(String sourceTypes, String targetTypes) {
    this.sourceTypes = sourceTypes;
    this.targetTypes = targetTypes;
  }

  static DatabaseKind of(Side side, FastTransferFlags flags) {
    String type = flags.require(side.type());
    for (DatabaseKind kind : values()) {
      if (kind.types(side).contains(type.toLowerCase(Locale.ROOT))) {
        return kind;
      }
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "%s %s is not supported; name one of %s"
            .formatted(
                side.type(),
                Texts.quote(type),
                Arrays.stream(values())
                    .flatMap(kind -> kind.types(side).stream())
                    .collect(joining(", "))));
  }

  private List<String> types(Side side) {
    return List.of((side.equals(Side.SOURCE) ? sourceTypes : targetTypes).split(" "));
  }

  /** The condition that a key is among the values of a query. NULL counts as a value. */
  String isListed(String key, String values) {
    String rows = "(%s) listed".formatted(ForeignQuery.closed(values));
    String value = "(%s)".formatted(ForeignQuery.closed(key));
    return switch (this) {
      // Lists compare their NULLs as equal, so the query runs only once. Without IS TRUE, DuckDB
      // takes a file for the smaller side, and holds all its rows before it gives the first.
      case DUCKDB ->
          "[%s] IN (SELECT [listed_key] FROM %s(listed_key)) IS TRUE"
              .formatted(ForeignQuery.closed(key), rows);
      case POSTGRESQL, SQL_SERVER ->
          "%1$s IN (SELECT listed_key FROM %2$s(listed_key)) OR %1$s IS NULL AND EXISTS (SELECT 1 FROM %2$s(listed_key) WHERE listed_key IS NULL)"
              .formatted(value, rows);
      // These cannot name the columns of a subquery from outside, but a union can.
      case MYSQL, ORACLE ->
          "%1$s IN (SELECT * FROM %2$s) OR %1$s IS NULL AND EXISTS (SELECT 1 FROM (SELECT NULL AS listed_key FROM dual WHERE 1 = 0 UNION ALL SELECT * FROM %2$s) named WHERE listed_key IS NULL)"
              .formatted(value, rows);
    };
  }

  /** What {@code --split-by} takes for a column of dates or timestamps. */
  String splitKeyOfDate(String column) {
    return switch (this) {
      case DUCKDB, POSTGRESQL -> column;
      case SQL_SERVER -> "DATEDIFF(day, '19000101', %s)".formatted(column);
      case MYSQL -> "TO_DAYS(%s)".formatted(column);
      case ORACLE -> "CAST(%s AS DATE) - DATE '1900-01-01'".formatted(column);
    };
  }
}
