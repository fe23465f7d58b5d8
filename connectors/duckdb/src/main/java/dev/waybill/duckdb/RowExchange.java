package dev.waybill.duckdb;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.target.WriteResult;
import dev.waybill.duckdb.dialect.DuckDbCatalog;
import dev.waybill.duckdb.dialect.DuckDbMergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.sql.DuckDbSql;

/**
 * Merges by deleting the changed rows and inserting them again, where nothing could tell that from
 * an UPDATE. An UPDATE of a few rows in each row group makes DuckDB write the whole column again,
 * which takes nearly as long as loading it.
 */
final class RowExchange extends DuckDbMergeDialect {
  private static final String CHANGED = "temp.main.waybill_changed_rows";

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
    TableName name = table.plan().request().name();
    return 1
        == table
            .session()
            .count(
                """
        duckdb_tables() WHERE %1$s AND column_count = %2$s
          AND NOT EXISTS (FROM duckdb_columns() WHERE %1$s AND lower(column_name) = 'rowid')
          AND NOT EXISTS (FROM duckdb_constraints() WHERE %3$s AND lower(referenced_table) = lower(%4$s))
          AND NOT EXISTS (FROM duckdb_triggers() WHERE %1$s)
        """
                    .formatted(
                        table.inCatalog(),
                        table.columns().size(),
                        DuckDbCatalog.inSchemaOf(table.catalog(), name),
                        DuckDbSql.literal(name.name())));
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
