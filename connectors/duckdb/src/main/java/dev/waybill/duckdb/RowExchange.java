package dev.waybill.duckdb;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbMerge;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * Merges by deleting the changed rows and inserting them again. An UPDATE of a few rows in each row
 * group makes DuckDB write the whole column again, which takes nearly as long as loading it.
 */
record RowExchange(DuckDb connection, String catalog, TablePlan plan, DuckDbTable table) {
  private static final String CHANGED = "temp.main.waybill_changed_rows";

  /** Whether nothing could tell it from an UPDATE: no other column, foreign key or trigger. */
  boolean isSafe() {
    TableName name = plan.request().name();
    String schema =
        "database_name = %s AND schema_name = %s"
            .formatted(
                DuckDbSql.literal(catalog),
                DuckDbSql.literal(Objects.requireNonNullElse(name.schema(), "main")));
    return 1
        == connection.queryLong(
            """
            SELECT count(*) FROM duckdb_tables() WHERE %1$s AND table_name = %2$s AND column_count = %3$s
              AND NOT EXISTS (FROM duckdb_columns() WHERE %1$s AND table_name = %2$s AND lower(column_name) = 'rowid')
              AND NOT EXISTS (FROM duckdb_constraints() WHERE %1$s AND lower(referenced_table) = lower(%2$s))
              AND NOT EXISTS (FROM duckdb_triggers() WHERE %1$s AND table_name = %2$s)
            """
                .formatted(schema, DuckDbSql.literal(name.name()), plan.columns().size()));
  }

  /** Merges a table that has the plan's columns, and no key twice. */
  MergeCounts merge(String staged) {
    DuckDbMerge merge = new DuckDbMerge(plan, table.name(), staged);
    List<String> columns = plan.columns().stream().map(ColumnMapping::name).toList();
    StringJoiner values = new StringJoiner(", ");
    for (String column : columns) {
      // Under a collation, the stored key may be spelled otherwise.
      String side = plan.request().mergeKey().contains(column) ? "stored." : "staged.";
      values.add(side + DuckDbSql.identifier(column));
    }
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS SELECT [stored.rowid, staged.rowid] AS rowid, %s FROM %s"
            .formatted(CHANGED, values, merge.changedRows()));
    long updated = connection.queryLong("SELECT count(DISTINCT rowid[2]) FROM " + CHANGED);
    long inserted = table.change(merge.insert());
    if (updated > 0) {
      table.change(
          "DELETE FROM %s WHERE rowid IN (SELECT rowid[1] FROM %s)"
              .formatted(table.name(), CHANGED));
      table.change(
          "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s"
              .formatted(table.name(), DuckDbSql.identifiers(columns), CHANGED));
    }
    long rows = connection.queryLong("SELECT count(*) FROM " + staged);
    return new MergeCounts(inserted, updated, rows - inserted - updated);
  }
}
