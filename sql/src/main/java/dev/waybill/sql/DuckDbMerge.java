package dev.waybill.sql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** The SQL that merges staged rows into a table, for every target that DuckDB reads. */
public final class DuckDbMerge {
  private final String table;
  private final String staged;
  private final List<String> columns;
  private final List<ColumnMapping> others;
  private final TablePlan plan;
  private final String sameKey;
  private final String differs;

  /**
   * Prepares the merge of {@code staged} into {@code table}, which both have the plan's columns.
   */
  public DuckDbMerge(TablePlan plan, String table, String staged) {
    this(
        plan,
        table,
        staged,
        plan.columns().stream()
            .filter(column -> !plan.request().mergeKey().contains(column.name()))
            .toList());
  }

  private DuckDbMerge(TablePlan plan, String table, String staged, List<ColumnMapping> others) {
    this.plan = plan;
    this.table = table;
    this.staged = staged;
    this.others = others;
    List<String> key = plan.request().mergeKey();
    columns = plan.columns().stream().map(ColumnMapping::name).toList();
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
            : others.stream().map(DuckDbMerge::differs).collect(joining(" OR ", "(", ")"));
  }

  /**
   * The same merge, of only the columns in which a value changes: DuckDB rewrites all that are set.
   */
  public DuckDbMerge ofChangedColumns(SqlConnection duckDb) {
    if (others.isEmpty()) {
      return this;
    }
    String changes =
        others.stream()
            .map(column -> "bool_or(%s)".formatted(differs(column)))
            .collect(joining(", "));
    List<ColumnMapping> changed = new ArrayList<>();
    duckDb.forEach(
        "SELECT %s FROM %s AS stored JOIN %s AS staged ON %s"
            .formatted(changes, table, staged, sameKey),
        row -> {
          for (int i = 0; i < others.size(); i++) {
            if (row.getBoolean(i + 1)) {
              changed.add(others.get(i));
            }
          }
        });
    return new DuckDbMerge(plan, table, staged, changed);
  }

  private static String differs(ColumnMapping column) {
    return exact("stored", column) + " IS DISTINCT FROM " + exact("staged", column);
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
            others.stream()
                .map(column -> "%1$s = staged.%1$s".formatted(DuckDbSql.identifier(column.name())))
                .collect(joining(", ")),
            staged,
            sameKey,
            differs);
  }

  public String insert() {
    return "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s"
        .formatted(table, DuckDbSql.identifiers(columns), newRows());
  }
}
