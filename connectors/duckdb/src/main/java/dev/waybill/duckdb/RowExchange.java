package dev.waybill.duckdb;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.WriteResult;
import dev.waybill.duckdb.dialect.DuckDbMergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.SqlSession;

/**
 * Merges by deleting the changed rows and inserting them again, where nothing could tell that from
 * an UPDATE. An UPDATE of a few rows in each row group makes DuckDB write the whole column again,
 * which takes nearly as long as loading it.
 */
final class RowExchange extends DuckDbMergeDialect {
  private static final String CHANGED = "temp.main.waybill_changed_rows";

  private static final String PLAIN_TABLES =
      """
      SELECT column_count, database_name, schema_name, table_name FROM duckdb_tables() AS t
      ANTI JOIN (
        SELECT database_name, schema_name, table_name FROM duckdb_columns() WHERE lower(column_name) = 'rowid'
        UNION ALL SELECT database_name, schema_name, referenced_table FROM duckdb_constraints()
        UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_triggers()) AS other(d, s, name)
      ON database_name = d AND schema_name = s AND lower(table_name) = lower(name)""";

  private final LocalTable table;

  RowExchange(LocalTable table) {
    super(table);
    this.table = table;
  }

  @Override
  public WriteResult tunedWrite(MergeSql merge) {
    return isSafe() ? WriteResult.merged(exchange(merge)) : super.tunedWrite(merge);
  }

  /** Whether the table has no other column, no trigger, and no foreign key that refers to it. */
  private boolean isSafe() {
    return table.listed(PLAIN_TABLES, row -> row.getInt(1)).contains(table.columns().size());
  }

  private MergeCounts exchange(MergeSql merge) {
    SqlSession session = table.session();
    String values =
        table.columns().stream()
            .map(column -> merge.newValue(column) + " AS " + table.quote(column))
            .collect(joining(", "));
    session.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS SELECT [%s.rowid, %s.rowid] AS rowid, %s FROM %s AND %s"
            .formatted(CHANGED, HELD, INCOMING, values, joined(merge), merge.changes()));
    long updated = session.number("SELECT count(DISTINCT rowid[2]) FROM " + CHANGED);
    String insert =
        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM ".formatted(table.name(), merge.columns());
    long inserted =
        session.execute(
            insert
                + "%s AS %s ANTI JOIN %s AS %s ON %s"
                    .formatted(merge.stage(), INCOMING, table.name(), HELD, sameKey(merge)));
    if (updated > 0) {
      session.execute(
          "DELETE FROM %s WHERE rowid IN (SELECT rowid[1] FROM %s)"
              .formatted(table.name(), CHANGED));
      session.execute(insert + CHANGED);
    }
    return new MergeCounts(inserted, updated, merge.stagedRows() - inserted - updated);
  }
}
