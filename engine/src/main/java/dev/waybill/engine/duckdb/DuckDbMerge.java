package dev.waybill.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.ColumnMapping;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.TypeKind;
import java.util.EnumSet;
import java.util.List;

/** The SQL that merges staged rows into a table, for every target that DuckDB reads. */
public final class DuckDbMerge {
  private final String table;
  private final String staged;
  private final List<String> columns;
  private final List<String> values;
  private final String sameKey;
  private final String differs;

  /**
   * Prepares the merge of {@code staged} into {@code table}, which both have the plan's columns.
   */
  public DuckDbMerge(TablePlan plan, String table, String staged) {
    this.table = table;
    this.staged = staged;
    List<String> key = plan.request().mergeKey();
    List<ColumnMapping> others =
        plan.columns().stream().filter(column -> !key.contains(column.name())).toList();
    columns = plan.columns().stream().map(ColumnMapping::name).toList();
    values = others.stream().map(column -> DuckDbSql.identifier(column.name())).toList();
    sameKey =
        key.stream()
            .map(
                column ->
                    "stored.%1$s IS NOT DISTINCT FROM staged.%1$s"
                        .formatted(DuckDbSql.identifier(column)))
            .collect(joining(" AND "));
    differs =
        others.isEmpty()
            ? "false"
            : others.stream()
                .map(
                    column ->
                        exact("stored", column) + " IS DISTINCT FROM " + exact("staged", column))
                .collect(joining(" OR ", "(", ")"));
  }

  /** Collations, intervals and zones make values equal that are not the same. */
  private static String exact(String side, ColumnMapping column) {
    String value = side + "." + DuckDbSql.identifier(column.name());
    boolean loose =
        column
            .delivered()
            .contains(
                part ->
                    EnumSet.of(
                            TypeKind.VARCHAR, TypeKind.INTERVAL, TypeKind.TIMETZ, TypeKind.VARIANT)
                        .contains(part.kind()));
    return loose ? "encode(CAST(%s AS VARCHAR))".formatted(value) : value;
  }

  /** What the merge will do. */
  public MergeCounts count(SqlConnection duckDb) {
    String matches =
        "SELECT count(*) FROM %s AS staged SEMI JOIN %s AS stored ON %s"
            .formatted(staged, table, sameKey);
    long matched = duckDb.queryLong(matches);
    long updated = matched == 0 ? 0 : duckDb.queryLong(matches + " AND " + differs);
    return new MergeCounts(
        duckDb.queryLong("SELECT count(*) FROM " + staged) - matched, updated, matched - updated);
  }

  /** What follows FROM in a query of the {@code stored} rows that {@code staged} ones change. */
  public String changedRows() {
    return "%s AS stored JOIN %s AS staged ON %s AND %s".formatted(table, staged, sameKey, differs);
  }

  /** What follows FROM in a query of the {@code staged} rows whose keys are new. */
  public String newRows() {
    return "%s AS staged ANTI JOIN %s AS stored ON %s".formatted(staged, table, sameKey);
  }

  public String update() {
    return "UPDATE %s AS stored SET %s FROM %s AS staged WHERE %s AND %s"
        .formatted(
            table,
            values.stream().map(column -> column + " = staged." + column).collect(joining(", ")),
            staged,
            sameKey,
            differs);
  }

  public String insert() {
    return "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s"
        .formatted(table, DuckDbSql.identifiers(columns), newRows());
  }
}
