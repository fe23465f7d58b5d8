package dev.waybill.motherduck;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.legacy.MergingStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.duckdb.DuckDbTable;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbMerge;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlStage;
import dev.waybill.sql.analysis.DuckDbChecks;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's rows, in a staging table of the service that has the table's own types. */
class MotherDuckStage implements SqlStage, ReadableStage, MergingStage, AutoCloseable {
  private final Database database;
  private final ServiceConnection service;
  private final LoadContext context;
  private final TablePlan plan;
  private final TableRequest request;
  private final DuckDbTable table;
  private final String staged;
  private final List<Column> columns;
  private final String columnNames;
  private @Nullable DuckDb local;
  private @Nullable MergeCounts merged;
  private long rows;

  MotherDuckStage(Database database, TablePlan plan, String staged, LoadContext context) {
    this.database = database;
    this.plan = plan;
    this.staged = staged;
    this.context = context;
    service = database.service();
    request = plan.request();
    table = new DuckDbTable(service, database.catalog(), plan);
    columns =
        plan.columns().stream()
            .map(column -> Column.of(column.name(), column.delivered()))
            .toList();
    columnNames = DuckDbSql.identifiers(columns.stream().map(Column::name).toList());
  }

  /** Makes the staging table. */
  final void create() {
    service.execute(
        plan.columns().stream()
            .map(column -> identifier(column.name()) + " " + column.typeName())
            .collect(joining(", ", "CREATE TABLE " + staged + " (", ")")));
  }

  @Override
  public DuckDb connection() {
    if (local == null) {
      local = DuckDb.of(context).duplicate();
    }
    return local;
  }

  @Override
  public List<RowRule> rules() {
    return table.rules();
  }

  @Override
  public OldReceipt write(String query, boolean mayReadTarget) {
    return write(query, mayReadTarget, OptionalLong::empty);
  }

  @Override
  public OldReceipt write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
    return OldReceipt.of(
        0, new Upload(database, staged, columns).run(connection(), query, rowBytes.get()));
  }

  /**
   * Stages the result of a query that the service runs, and returns the number of its rows.
   *
   * @param given the query's columns, which are converted to the table's where no value changes
   */
  long pull(String query, List<Column> given, Place place) {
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
          "INSERT INTO %s %s".formatted(staged, checked.failingOver(converted.failingOver(query))));
    } catch (LoadException e) {
      Rejection refused = GuardedSelect.refusalIn(String.valueOf(e.getCause()), place);
      throw refused == null ? e : LoadException.of(refused);
    }
    requireUniqueKeys(place);
    return service.count(staged);
  }

  private void requireUniqueKeys(Place place) {
    if (request.mergeKey().isEmpty()) {
      return;
    }
    String key = DuckDbSql.identifiers(request.mergeKey());
    List<String> repeated =
        service.query(
            "SELECT concat_ws(', ', %1$s) FROM %2$s GROUP BY %1$s HAVING count(*) > 1 LIMIT 1"
                .formatted(key, staged),
            row -> row.getString(1));
    if (!repeated.isEmpty()) {
      throw new LoadException(
          ErrorCode.DUPLICATE_KEY,
          "%s has several rows with the key %s; choose among them with --where, or with --cursor and without --remote"
              .formatted(place, Texts.quote(repeated.get(0))));
    }
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    rows = service.count(staged);
    return rows;
  }

  /** Those that were sealed. */
  final long rows() {
    return rows;
  }

  @Override
  public boolean holds(String condition) {
    return DuckDbChecks.holds(
        service, staged + " AS " + identifier(request.name().name()), condition);
  }

  @Override
  public Scan readBack() {
    return new Download(database, "FROM " + staged);
  }

  @Override
  public long rowsRemoved() {
    return service.count(table.name());
  }

  /** Only counts. {@link #publish} merges, and refuses if the counts have changed by then. */
  @Override
  public MergeCounts merge() {
    merged = new DuckDbMerge(plan, asEvolved(), staged).count(service);
    return merged;
  }

  /** The table's rows as they will be once its columns are added and widened. */
  private String asEvolved() {
    List<String> added =
        request.changes().stream()
            .filter(change -> change.kind() == ColumnChange.Kind.ADD)
            .map(ColumnChange::column)
            .toList();
    return columns.stream()
        .map(
            column ->
                Carriers.cast(
                        added.contains(column.name()) ? "NULL" : identifier(column.name()),
                        column.type())
                    + " AS "
                    + identifier(column.name()))
        .collect(joining(", ", "(SELECT ", " FROM " + table.name() + ")"));
  }

  /** Moves the rows into their table, inside the transaction that commits the load. */
  void publish() {
    ExistingTable existing = request.existing();
    if (existing == null && database.isTaken(request.name())) {
      throw changed();
    }
    table.define();
    // An INSERT would round values to fit a column that someone has changed since.
    if (!service
        .describe("SELECT %s FROM %s".formatted(columnNames, table.name()))
        .equals(service.describe("FROM " + staged))) {
      throw changed();
    }
    if (existing != null && request.mode() == Mode.REPLACE) {
      table.change("DELETE FROM " + table.name());
    }
    long expected = service.count(table.name()) + (merged == null ? rows : merged.inserted());
    if (merged == null) {
      table.change("INSERT INTO %s (%s) FROM %s".formatted(table.name(), columnNames, staged));
    } else {
      DuckDbMerge merge = new DuckDbMerge(plan, table.name(), staged);
      if (!merge.count(service).equals(merged)) {
        throw changed();
      }
      if (merged.updated() > 0) {
        table.change(merge.update());
      }
      table.change(merge.insert());
    }
    table.addPrimaryKey();
    long found = service.count(table.name());
    if (found != expected) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "table %s should hold %s but holds %s, so nothing was loaded; check that nothing else changes the schema _waybill"
              .formatted(request.name(), Texts.count(expected, "row"), found));
    }
  }

  private LoadException changed() {
    return new LoadException(
        ErrorCode.CONFLICT,
        "another writer changed table %s during the load, so nothing was loaded; run it again"
            .formatted(request.name()));
  }

  @Override
  public void close() {
    if (local != null) {
      local.close();
    }
  }
}
