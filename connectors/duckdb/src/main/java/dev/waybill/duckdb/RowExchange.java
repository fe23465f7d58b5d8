package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.WriteResult;
import dev.waybill.duckdb.dialect.DuckDbMergeDialect;
import dev.waybill.kit.sql.dialect.MergeSql;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowGroupHint;
import java.util.List;
import java.util.StringJoiner;

/**
 * Merges by deleting the changed rows and inserting them again, where nothing could tell that from
 * an UPDATE. An UPDATE of a few rows in each row group makes DuckDB write the whole column again,
 * which takes nearly as long as loading it.
 */
final class RowExchange extends DuckDbMergeDialect {
  private static final String CHANGES = "temp.main.waybill_changes";
  private static final int BYTES_OF_A_VALUE = 16;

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
    if (isSafe()) {
      return WriteResult.merged(exchange(merge));
    }
    if (slices(merge) > 1) {
      dropUnchanged(merge);
    }
    MergeCounts done = requireNonNull(super.tunedWrite(merge).merged());
    return WriteResult.merged(counts(merge, done.inserted(), done.updated()));
  }

  private static MergeCounts counts(MergeSql merge, long inserted, long updated) {
    return new MergeCounts(inserted, updated, merge.stagedRows() - inserted - updated);
  }

  @Override
  public void dropUnchanged(MergeSql merge) {
    if (merge.stage().equals(LocalTable.NEW_ROWS) && !hasOwnRowIdColumn()) {
      findChanges(merge, "");
      table
          .session()
          .execute(
              "CREATE OR REPLACE TEMP TABLE %1$s AS FROM %1$s AS %2$s WHERE rowid IN (SELECT incoming_row FROM %3$s) UNION ALL FROM %1$s AS %2$s WHERE NOT (%4$s)"
                  .formatted(merge.stage(), INCOMING, CHANGES, merge.matches().get(0).rows()));
    }
  }

  private boolean hasOwnRowIdColumn() {
    return requireNonNull(table.plan().request().existing()).columns().stream()
            .anyMatch(column -> column.name().equalsIgnoreCase("rowid"))
        || table.columns().stream().anyMatch("rowid"::equalsIgnoreCase);
  }

  /** Whether the table has no other column, no trigger, and no foreign key that refers to it. */
  private boolean isSafe() {
    return table.listed(PLAIN_TABLES, row -> row.getInt(1)).contains(table.columns().size());
  }

  private MergeCounts exchange(MergeSql merge) {
    // A pair keeps only those new values that the stage does not have.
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
    findChanges(merge, kept.toString());
    SqlSession session = table.session();
    long updated =
        session.number(
            "SELECT count(DISTINCT incoming_row) FROM %s WHERE held_row IS NOT NULL"
                .formatted(CHANGES));
    String given =
        table.columns().stream()
            .map(column -> INCOMING + "." + table.quote(column))
            .collect(joining(", "));
    long inserted = insert(merge, given, "held_row IS NULL");
    if (updated > 0) {
      postponeVacuum(updated);
      session.execute(
          "DELETE FROM %s WHERE rowid IN (SELECT held_row FROM %s)"
              .formatted(table.name(), CHANGES));
      insert(merge, values.toString(), "held_row IS NOT NULL");
    }
    return counts(merge, inserted, updated);
  }

  /**
   * Lists each staged row that is new, and each that changes a stored row together with that row.
   *
   * @param more further columns of the list, each after a comma
   */
  private void findChanges(MergeSql merge, String more) {
    long slices = slices(merge);
    if (slices > 1) {
      table.session().execute("SET operator_memory_limit = '%sB'".formatted(memory() / 3));
    }
    for (int slice = 0; slice < slices; slice++) {
      table
          .session()
          .execute(
              "%s SELECT %2$s.rowid AS held_row, %3$s.rowid AS incoming_row%4$s FROM %5$s AS %3$s LEFT JOIN %6$s AS %2$s ON %7$s WHERE %8$s AND (%2$s.rowid IS NULL OR %9$s)"
                  .formatted(
                      (slice == 0 ? "CREATE OR REPLACE TEMP TABLE %s AS" : "INSERT INTO %s")
                          .formatted(CHANGES),
                      HELD,
                      INCOMING,
                      more,
                      slice(merge.stage(), slice, slices),
                      slice(table.name(), slice, slices),
                      merge.matches().get(0).sameKey(),
                      merge.matches().get(0).rows(),
                      merge.changes()));
    }
    if (slices > 1) {
      table.session().execute("RESET operator_memory_limit");
    }
  }

  private long memory() {
    return DuckDb.memoryLimit(table.connection().context());
  }

  /**
   * How many joins share the work. A stage keeps a few bytes of each row in memory that DuckDB
   * counts as free, so a join that spills many times its memory runs out of it.
   */
  private long slices(MergeSql merge) {
    long bytes = merge.stagedRows() * (table.columns().size() + 2) * BYTES_OF_A_VALUE;
    long slices = 1 + bytes / (2 * memory());
    return slices == 1 || exactKey().isEmpty() ? 1 : slices;
  }

  private List<String> exactKey() {
    return table.plan().request().mergeKey().stream().filter(this::isExact).toList();
  }

  private String slice(String rows, int slice, long slices) {
    return slices == 1
        ? rows
        : "(SELECT rowid, * FROM %s WHERE hash(%s) %% %s = %s)"
            .formatted(
                rows,
                exactKey().stream()
                    .map(
                        column ->
                            "CAST(%s AS %s)"
                                .formatted(table.quote(column), DuckDbSql.type(type(column))))
                    .collect(joining(", ")),
                slices,
                slice);
  }

  private long insert(MergeSql merge, String values, String pairs) {
    return table
        .session()
        .execute(
            "INSERT INTO %s (%s) SELECT %s FROM %s AS %s JOIN (FROM %s WHERE %s) AS pair ON pair.incoming_row = %5$s.rowid"
                .formatted(
                    table.name(),
                    merge.columns(),
                    values,
                    merge.stage(),
                    INCOMING,
                    CHANGES,
                    pairs));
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
