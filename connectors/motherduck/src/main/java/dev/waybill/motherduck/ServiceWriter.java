package dev.waybill.motherduck;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.RemoteScan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.motherduck.remote.RemoteTable;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.motherduck.service.Upload;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlWriter;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fills a stage of the service: by uploads from the embedded DuckDB, or by a query that the service
 * runs.
 */
class ServiceWriter implements SqlWriter {
  private final ServiceStage stage;
  private final ServiceConnection service;
  private final TablePlan plan;
  private final int split;
  private @Nullable DuckDb local;
  private long rows;

  ServiceWriter(ServiceStage stage, int split) {
    this.stage = stage;
    this.split = split;
    service = stage.database().service();
    plan = stage.table().plan();
  }

  @Override
  public DuckDb connection() {
    if (local == null) {
      local = DuckDb.of(stage.database().context()).duplicate();
    }
    return local;
  }

  @Override
  public List<RowRule> rules() {
    return stage.table().rules();
  }

  @Override
  public long write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
    rows =
        new Upload(stage.database(), stage.name(), plan.deliveredColumns())
            .run(connection(), query, rowBytes.get());
    return rows;
  }

  @Override
  public long pull(RemoteScan scan) {
    long staged = pull(scan.query(), scan.columns(), scan.place());
    rows = scan.rowCount().orElse(staged);
    return rows;
  }

  /**
   * Stages the result of a query that the service runs, and returns the number of its rows.
   *
   * @param given the query's columns, which are converted to the table's where no value changes
   */
  final long pull(String query, List<Column> given, Place place) {
    List<Column> columns = plan.deliveredColumns();
    GuardedSelect converted = RemoteTable.layer(given, Conversions.Purpose.SQL_TARGET);
    GuardedSelect checked = RemoteTable.layer(columns, Conversions.Purpose.SQL_TARGET);
    for (int i = 0; i < columns.size(); i++) {
      converted.select(
          given.get(i),
          columns.get(i),
          "does not fit the column's type %s unchanged; widen the column (see --evolve), or convert it in --select"
              .formatted(plan.columns().get(i).typeName()));
      checked.select(columns.get(i), columns.get(i), "");
    }
    rules().forEach(checked::require);
    try {
      service.execute(
          "INSERT INTO %s %s"
              .formatted(stage.name(), checked.failingOver(converted.failingOver(query))));
    } catch (LoadException e) {
      Rejection refused = GuardedSelect.refusalIn(String.valueOf(e.getCause()), place);
      throw refused == null ? e : LoadException.of(refused);
    }
    requireUniqueKeys(place);
    return service.count(stage.name());
  }

  /** The engine, which would refuse repeated keys, never sees these rows. */
  private void requireUniqueKeys(Place place) {
    List<String> key = plan.request().mergeKey();
    String repeated = key.isEmpty() ? null : stage.table().repeatedKey(stage.name(), key);
    if (repeated != null) {
      throw new LoadException(
          ErrorCode.DUPLICATE_KEY,
          "%s has several rows with the key %s; choose among them with --where, or with --cursor and without --remote"
              .formatted(place, repeated));
    }
  }

  @Override
  public Receipt finish(String note) {
    return Receipt.of(split, rows);
  }

  @Override
  public void close() {
    if (local != null) {
      local.close();
    }
  }
}
