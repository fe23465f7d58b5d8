package dev.waybill.duckdb;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.legacy.KeptStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.util.List;

/** Publishes a table's kept parts, within a transaction of a DuckDB database. */
public class DuckDbKeptStage implements KeptStage {
  private final SqlConnection transaction;
  private final DuckDbKeptParts kept;
  private final TablePlan plan;
  private final String stage;
  private final DuckDbTable table;
  private long rows;
  private long removed;

  public DuckDbKeptStage(SqlConnection transaction, DuckDbKeptParts kept, TablePlan plan) {
    this.transaction = transaction;
    this.kept = kept;
    this.plan = plan;
    stage = kept.stage(plan);
    table = new DuckDbTable(transaction, kept.catalog(), plan);
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    rows = transaction.queryLong("SELECT count(*) FROM " + stage);
    return rows;
  }

  @Override
  public boolean holds(String condition) {
    return DuckDbChecks.holds(
        transaction,
        stage + " AS " + DuckDbSql.identifier(plan.request().name().name()),
        condition);
  }

  /** For a database that the load's own DuckDB has attached. */
  @Override
  public Scan readBack() {
    String all = "FROM " + stage;
    return SqlScan.of(transaction.describe(all), all);
  }

  @Override
  public long deliver() {
    TableRequest request = plan.request();
    if (request.existing() == null) {
      transaction.execute(
          "ALTER TABLE %s RENAME TO %s"
              .formatted(stage, DuckDbSql.identifier(request.name().name())));
      DuckDbTables.comments("TABLE", table.name(), request.comment(), request.columns())
          .forEach(transaction::execute);
      table.addPrimaryKey();
      kept.forget(transaction);
      return rows;
    }
    table.define();
    if (request.mode() == Mode.REPLACE) {
      removed = table.change("DELETE FROM " + table.name());
    }
    String columns =
        DuckDbSql.identifiers(plan.columns().stream().map(ColumnMapping::name).toList());
    long inserted =
        table.change("INSERT INTO %s (%s) FROM %s".formatted(table.name(), columns, stage));
    kept.discard(transaction);
    return inserted;
  }

  @Override
  public MergeCounts merge() {
    table.define();
    MergeCounts counts = table.merge(stage);
    kept.discard(transaction);
    return counts;
  }

  @Override
  public long rowsRemoved() {
    return removed;
  }
}
