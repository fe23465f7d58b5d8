package dev.waybill.sql.analysis;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB cannot show a plan that reads Parquet. A lake's tables are views of such files in an
 * in-memory database, so views without rows stand in for them while a plan is made.
 */
final class EmptyViews {
  private static final String COLUMNS =
      """
      SELECT schema_name, view_name, column_name, data_type
      FROM duckdb_views() v JOIN duckdb_columns() c USING (database_name, schema_name)
      WHERE database_name = current_database() AND c.table_oid = v.view_oid
        AND contains(v.sql, 'read_parquet(')
        AND database_name IN (SELECT database_name FROM duckdb_databases() WHERE path IS NULL)
      ORDER BY column_index""";

  private EmptyViews() {}

  /** Does some work on another connection, which alone sees the stand-ins. Null if none do. */
  static <T> @Nullable T with(DuckDb duckDb, Function<DuckDb, T> work) {
    Map<TableName, StringJoiner> views = new LinkedHashMap<>();
    duckDb.forEach(
        COLUMNS,
        row ->
            views
                .computeIfAbsent(
                    new TableName(row.getString(1), row.getString(2)),
                    name -> new StringJoiner(", "))
                .add(
                    "CAST(NULL AS %s) AS %s"
                        .formatted(row.getString(4), identifier(row.getString(3)))));
    if (views.isEmpty()) {
      return null;
    }
    String database = duckDb.query("SELECT current_database()", row -> row.getString(1)).get(0);
    // Closing it rolls the transaction back.
    try (DuckDb other = duckDb.duplicate()) {
      other.execute("USE %s; BEGIN".formatted(identifier(database)));
      views.forEach(
          (name, columns) ->
              other.execute(
                  "CREATE OR REPLACE VIEW %s AS SELECT %s"
                      .formatted(DuckDbSql.table(database, name), columns)));
      return work.apply(other);
    } catch (LoadException e) {
      duckDb.context().cancellation().throwIfCancelled();
      return null;
    }
  }
}
