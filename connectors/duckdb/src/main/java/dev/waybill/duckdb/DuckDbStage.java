package dev.waybill.duckdb;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.legacy.MergingStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlStage;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.util.List;

/** One table's rows inside a {@link DuckDbTransaction}. */
final class DuckDbStage implements SqlStage, ReadableStage, MergingStage {
  private static final String NEW_ROWS = "temp.main.waybill_new_rows";

  private final DuckDb connection;

  private final TableRequest request;
  private final boolean merges;
  private final String table;
  private final List<String> columns;
  private final List<RowRule> rules;
  private final DuckDbTable stored;
  private final RowExchange exchange;

  /** Whether old rows stay in the table, so that checks need the new ones apart. */
  private final boolean keepsCopy;

  private final long oldRows;
  private long removed;

  DuckDbStage(DuckDb connection, String catalog, TablePlan plan) {
    this.connection = connection;

    request = plan.request();
    merges = request.existing() != null && request.mode() == Mode.MERGE;
    table = DuckDbSql.table(catalog, request.name());
    columns = plan.columns().stream().map(ColumnMapping::name).toList();
    keepsCopy =
        merges
            || (request.inspected() && request.existing() != null && request.mode() == Mode.APPEND);
    stored = new DuckDbTable(connection, catalog, plan);
    exchange = new RowExchange(connection, catalog, plan, stored);
    stored.define();
    rules = stored.rules();
    oldRows = request.existing() != null && request.mode() == Mode.APPEND ? count(table) : 0;
  }

  @Override
  public DuckDb connection() {
    return connection;
  }

  @Override
  public List<RowRule> rules() {
    return rules;
  }

  @Override
  public OldReceipt write(String query, boolean mayReadTarget) {
    boolean replaces = request.existing() != null && request.mode() == Mode.REPLACE;
    String rows = query;
    if (keepsCopy || (replaces && mayReadTarget)) {
      connection.execute("CREATE OR REPLACE TEMP TABLE %s AS %s".formatted(NEW_ROWS, query));
      rows = "FROM " + NEW_ROWS;
    }
    if (merges) {
      return OldReceipt.of(0, count(NEW_ROWS));
    }
    if (replaces) {
      removed = stored.change("DELETE FROM " + table);
    }
    return OldReceipt.of(
        0,
        stored.change(
            "INSERT INTO %s (%s) %s".formatted(table, DuckDbSql.identifiers(columns), rows)));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    stored.addPrimaryKey();
    return count(merges ? NEW_ROWS : table) - oldRows;
  }

  @Override
  public MergeCounts merge() {
    return exchange.isSafe() ? exchange.merge(NEW_ROWS) : stored.merge(NEW_ROWS);
  }

  @Override
  public long rowsRemoved() {
    return removed;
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
