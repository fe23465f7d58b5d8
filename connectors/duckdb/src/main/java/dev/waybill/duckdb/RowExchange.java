package dev.waybill.duckdb;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.WriteResult;
import dev.waybill.duckdb.dialect.DuckDbMergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.sql.RowGroupHint;
import java.util.StringJoiner;

/**
 * Merges by deleting the changed rows and inserting them again, where nothing could tell that from
 * an UPDATE. An UPDATE of a few rows in each row group makes DuckDB write the whole column again,
 * which takes nearly as long as loading it.
 */
final class RowExchange extends DuckDbMergeDialect {
  private static final String MATCHES = "temp.main.waybill_matches";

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

  @Override
  public void dropUnchanged(MergeSql merge) {
    if (merge.stage().equals(LocalTable.NEW_ROWS)) {
      table
          .session()
          .execute(
              "CREATE OR REPLACE TEMP TABLE %1$s AS SELECT %2$s.* FROM %1$s AS %2$s LEFT JOIN (SELECT *, true AS waybill_found FROM %3$s) AS %4$s ON %5$s WHERE waybill_found IS NULL OR %6$s"
                  .formatted(
                      merge.stage(),
                      INCOMING,
                      table.name(),
                      HELD,
                      sameKey(merge),
                      merge.changes()));
    }
  }

  /** Whether the table has no other column, no trigger, and no foreign key that refers to it. */
  private boolean isSafe() {
    return table.listed(PLAIN_TABLES, row -> row.getInt(1)).contains(table.columns().size());
  }

  private MergeCounts exchange(MergeSql merge) {
    SqlSession session = table.session();
    String changedValues = match(merge);
    String changed = MATCHES + " WHERE changed = 1";
    long updated = session.number("SELECT count(DISTINCT incoming_row) FROM " + changed);
    long inserted = insert(merge, merge.columns(), "ANTI JOIN " + MATCHES);
    if (updated > 0) {
      postponeVacuum(updated);
      session.execute(
          "DELETE FROM %s WHERE rowid IN (SELECT held_row FROM %s)"
              .formatted(table.name(), changed));
      insert(merge, changedValues, "JOIN (FROM " + changed + ")");
    }
    return new MergeCounts(inserted, updated, merge.stagedRows() - inserted - updated);
  }

  /**
   * Pairs the staged rows with the stored ones, in the one pass over the table. A pair keeps only
   * those new values that the stage does not have.
   *
   * @return a select list of a changed row, over its staged row and its pair
   */
  private String match(MergeSql merge) {
    StringBuilder kept = new StringBuilder();
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < table.columns().size(); i++) {
      String column = table.columns().get(i);
      String value = merge.newValue(column);
      if (value.equals(INCOMING + "." + table.quote(column))) {
        values.add(value);
      } else {
        kept.append(", " + value + " AS value" + i);
        values.add("pair.value" + i);
      }
    }
    table
        .session()
        .execute(
            ("CREATE OR REPLACE TEMP TABLE %s AS SELECT %s.rowid AS held_row, %s.rowid AS incoming_row,"
                    + " CASE WHEN %s THEN 1 ELSE 0 END AS changed%s FROM %s")
                .formatted(MATCHES, HELD, INCOMING, merge.changes(), kept, joined(merge)));
    return values.toString();
  }

  private long insert(MergeSql merge, String values, String joinOfPairs) {
    return table
        .session()
        .execute(
            "INSERT INTO %s (%s) SELECT %s FROM %s AS %s %s AS pair ON pair.incoming_row = %5$s.rowid WHERE %7$s"
                .formatted(
                    table.name(),
                    merge.columns(),
                    values,
                    merge.stage(),
                    INCOMING,
                    joinOfPairs,
                    merge.matches().get(0).rows()));
  }

  /**
   * The checkpoint would compress several row groups again to save a fraction of one. That can wait
   * until a fifth of the rows are deleted ones, unless the merge leaves a row group nearly empty.
   */
  private void postponeVacuum(long updated) {
    if (updated < RowGroupHint.ROWS / 4) {
      return;
    }
    // The ids of this transaction's own rows are far above those of any others.
    String stored =
        "SELECT max(rowid) + 1 - count(*) + %s < count(*) / 4 FROM %s WHERE rowid < 1::BIGINT << 50"
            .formatted(updated, table.name());
    if (table.session().query(stored, row -> row.getBoolean(1)).get(0)) {
      table.session().execute("SET max_vacuum_tasks = 0");
    }
  }
}
