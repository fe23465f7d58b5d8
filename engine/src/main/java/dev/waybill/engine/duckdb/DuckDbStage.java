package dev.waybill.engine.duckdb;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.ColumnMapping;
import dev.waybill.api.target.MergingStage;
import dev.waybill.api.target.ReadableStage;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One table's rows inside a {@link DuckDbTransaction}. */
final class DuckDbStage implements SqlStage, ReadableStage, MergingStage {
  private static final String NEW_ROWS = "temp.main.waybill_new_rows";

  private final DuckDb connection;
  private final TablePlan plan;
  private final TableRequest request;
  private final boolean merges;
  private final String table;
  private final List<String> columns;
  private final List<Rule> rules = new ArrayList<>();

  /** Whether old rows stay in the table, so that checks need the new ones apart. */
  private final boolean keepsCopy;

  private long oldRows;

  DuckDbStage(DuckDb connection, String catalog, TablePlan plan) {
    this.connection = connection;
    this.plan = plan;
    request = plan.request();
    merges = request.existing() != null && request.mode() == Mode.MERGE;
    table = DuckDbSql.table(catalog, request.name());
    columns = plan.columns().stream().map(ColumnMapping::name).toList();
    keepsCopy =
        merges
            || (request.inspected() && request.existing() != null && request.mode() == Mode.APPEND);
    if (request.existing() == null) {
      connection.execute(
          String.join(
              "; ",
              DuckDbTables.definition(
                  request, plan.columns(), DuckDbSql.identifier(catalog) + ".", true)));
    } else {
      DuckDbTables.alterations(request, table).forEach(this::alter);
      readRules(catalog);
      oldRows = request.mode() == Mode.APPEND ? count(table) : 0;
    }
  }

  private void alter(String statement) {
    try {
      connection.execute(statement);
    } catch (LoadException e) {
      throw e.code().category() == ErrorCode.Category.USAGE || e.code() == ErrorCode.VALUE_REFUSED
          ? new LoadException(
              ErrorCode.COLUMN_MISMATCH,
              "--evolve cannot change table %s (%s); change it by hand"
                  .formatted(request.name(), e.getMessage()),
              e)
          : e;
    }
  }

  private void readRules(String catalog) {
    record Constraint(@Nullable String check, List<String> columns) {}
    String sql =
        "SELECT expression, constraint_column_names FROM duckdb_constraints() WHERE database_name = %s AND schema_name = %s AND table_name = %s AND constraint_type IN ('NOT NULL', 'CHECK')"
            .formatted(
                DuckDbSql.literal(catalog),
                DuckDbSql.literal(Objects.requireNonNullElse(request.name().schema(), "main")),
                DuckDbSql.literal(request.name().name()));
    for (Constraint constraint :
        connection.query(
            sql,
            row ->
                new Constraint(
                    row.getString(1),
                    Arrays.stream((Object[]) row.getArray(2).getArray())
                        .map(String::valueOf)
                        .distinct()
                        .toList()))) {
      if (!columns.containsAll(constraint.columns())) {
        continue;
      }
      String column = constraint.columns().size() == 1 ? constraint.columns().get(0) : null;
      if (constraint.check() != null) {
        rules.add(
            new Rule(
                column,
                "CASE WHEN NOT %s THEN false ELSE true END".formatted(constraint.check()),
                "%sbreaks the table's check %s; mend the row, or set it aside with --rejects"
                    .formatted(column == null ? "the row " : "", constraint.check())));
      } else if (column != null) {
        rules.add(
            new Rule(
                column,
                DuckDbSql.identifier(column) + " IS NOT NULL",
                "is not allowed in this column; supply a value, or set the row aside with --rejects"));
      }
    }
  }

  @Override
  public DuckDb connection() {
    return connection;
  }

  @Override
  public List<Rule> rules() {
    return rules;
  }

  @Override
  public Receipt write(String query, boolean mayReadTarget) {
    boolean replaces = request.existing() != null && request.mode() == Mode.REPLACE;
    String rows = query;
    if (keepsCopy || (replaces && mayReadTarget)) {
      connection.execute("CREATE OR REPLACE TEMP TABLE %s AS %s".formatted(NEW_ROWS, query));
      rows = "FROM " + NEW_ROWS;
    }
    if (merges) {
      return Receipt.of(0, count(NEW_ROWS));
    }
    if (replaces) {
      change("DELETE FROM " + table);
    }
    return Receipt.of(
        0, change("INSERT INTO %s (%s) %s".formatted(table, DuckDbSql.identifiers(columns), rows)));
  }

  private long change(String statement) {
    try {
      return connection.execute(statement);
    } catch (LoadException e) {
      throw e.code() == ErrorCode.CONSTRAINT_VIOLATED
          ? new LoadException(
              e.code(),
              "table %s refuses the load: %s".formatted(request.name(), e.getMessage()),
              e)
          : e;
    }
  }

  @Override
  public long seal(List<Receipt> receipts) {
    if (!request.primaryKey().isEmpty()) {
      change(DuckDbTables.primaryKey(table, request.primaryKey()));
    }
    return count(merges ? NEW_ROWS : table) - oldRows;
  }

  @Override
  public MergeCounts merge() {
    DuckDbMerge merge = new DuckDbMerge(plan, table, NEW_ROWS);
    MergeCounts counts = merge.count(connection);
    if (counts.updated() > 0) {
      change(merge.update());
    }
    return new MergeCounts(
        counts.inserted() == 0 ? 0 : change(merge.insert()), counts.updated(), counts.unchanged());
  }

  private long count(String rows) {
    return connection.queryLong("SELECT count(*) FROM " + rows);
  }

  @Override
  public boolean holds(String condition) {
    return DuckDbChecks.holds(connection, keepsCopy ? NEW_ROWS : table, condition);
  }

  @Override
  public Scan readBack() {
    String rows =
        "SELECT %s FROM %s".formatted(DuckDbSql.identifiers(columns), keepsCopy ? NEW_ROWS : table);
    return SqlScan.of(connection.describe(rows), rows);
  }
}
