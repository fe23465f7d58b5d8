package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.legacy.ClusterTarget;
import dev.waybill.api.legacy.HistoryKeeper;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.files.query.QuerySource;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.iceberg.io.Stores;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.source.IcebergSource;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.QueryNames;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;

/** A REST catalog as a target. Each table of a load gets one snapshot. */
public final class IcebergTarget implements ClusterTarget, HistoryKeeper {
  private final TargetRequest request;
  private final LoadContext context;
  private final IcebergAddress address;
  private final IcebergFailures failures;
  private final Stores stores;
  private final RestCatalog catalog;
  private final Map<TableName, Optional<BaseTable>> found = new ConcurrentHashMap<>();
  private final Map<TableName, IcebergDesign> designs = new ConcurrentHashMap<>();

  private IcebergTarget(IcebergAddress address, TargetRequest request, LoadContext context) {
    this.address = address;
    this.request = request;
    this.context = context;
    failures = new IcebergFailures(address, ErrorCode.TARGET_FAILED);
    stores = new Stores(context);
    catalog = new RestCatalog(address, stores, failures);
  }

  public static IcebergTarget open(TargetRequest request, LoadContext context) {
    IcebergAddress address = new IcebergAddress(request.location(), System.getenv());
    if (!address.isCatalog()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          address
              + " is no catalog, and only a catalog can commit to a table safely; name one, as in iceberg:https://HOST/PATH?warehouse=NAME");
    }

    IcebergTarget target = new IcebergTarget(address, request, context);
    try {
      // Before the source is opened, which may be this table: rows that come between must not go.
      String name = request.table();
      if (request.mode() == Mode.REPLACE && name != null) {
        target.table(TableName.parse(name));
      }
    } catch (RuntimeException e) {
      target.close();
      throw e;
    }
    return target;
  }

  /** The load's query, which may name the catalog's tables after FROM or JOIN. */
  public Source openQuery(SourceRequest query) {
    String sql = requireNonNull(query.selection().query());
    // Looking for them takes a listing of the catalog, which a query of files can do without.
    return QueryNames.in(sql, DuckDb.of(context)).readsTables()
        ? IcebergSource.open(
            request.location(), query.selection(), null, query.fileOptions(), context)
        : new QuerySource(sql, null, query.fileOptions(), context);
  }

  public Source openStored(TableName table) {
    return IcebergSource.open(
        request.location(),
        new TableSelection(List.of(table.toString()), List.of(), null, null),
        null,
        FileOptions.DEFAULT,
        context);
  }

  @Override
  public String schemaOf(String table) {
    return address.namespace();
  }

  @Override
  public TableName localName(TableName name) {
    return address.namespace().equals(name.schema()) ? new TableName(null, name.name()) : name;
  }

  private @Nullable BaseTable table(TableName name) {
    return found
        .computeIfAbsent(
            localName(name),
            key ->
                failures.during(
                    "look up table " + name, () -> Optional.ofNullable(catalog.load(name))))
        .orElse(null);
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    BaseTable table = table(name);
    if (table == null || Placeholder.is(table)) {
      return null;
    }
    return new ExistingTable(
        localName(name),
        table.schema().columns().stream()
            .map(
                field ->
                    new ExistingColumn(
                        field.name(),
                        IcebergTypes.name(field.type()),
                        IcebergTypes.read(field.type()),
                        field.isOptional() || field.writeDefault() != null
                            ? ExistingColumn.Filling.OPTIONAL
                            : ExistingColumn.Filling.REQUIRED))
            .toList());
  }

  @Override
  public TablePlan plan(TableRequest wanted) {
    IcebergDesign design =
        failures.during(
            "plan table " + wanted.name(),
            () ->
                new IcebergDesign(
                    wanted, table(wanted.name()), request.outputOptions().partitionBy()));
    designs.put(wanted.name(), design);
    return design.plan();
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    List<TableName> tables =
        failures.during("list the tables", () -> catalog.tables(catalog.namespaces()));
    return Threads.runAll(
            "iceberg",
            tables.size(),
            context.jobs(),
            index -> waybills(tables.get(index), loadId),
            new FirstFailure())
        .stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingLong(Snapshot::timestampMillis).reversed())
        .limit(limit)
        .map(snapshot -> requireNonNull(snapshot.summary().get(SnapshotHistory.WAYBILL)))
        .toList();
  }

  @Override
  public boolean keepsHistoryInTables() {
    return true;
  }

  private List<Snapshot> waybills(TableName name, @Nullable String loadId) {
    BaseTable table;
    try {
      table = catalog.load(name);
    } catch (ForbiddenException e) {
      // This user has not loaded into it.
      return List.of();
    } catch (RuntimeException e) {
      throw failures.explain("read the history of table " + name, e);
    }
    return table == null
        ? List.of()
        : SnapshotHistory.snapshots(table)
            .filter(
                snapshot ->
                    snapshot.summary().containsKey(SnapshotHistory.WAYBILL)
                        && (loadId == null || SnapshotHistory.isOf(snapshot, loadId)))
            .toList();
  }

  @Override
  public @Nullable TableState state(TableName name) {
    BaseTable table = table(name);
    return table == null ? null : SnapshotHistory.state(table, localName(name));
  }

  @Override
  public void record(OldTransaction transaction, HistoryEntry entry) {
    ((IcebergTransaction) transaction).record(entry);
  }

  @Override
  public OldTransaction begin() {
    return new IcebergTransaction(catalog, address, failures, designs, request, context);
  }

  @Override
  public SharedStage share(OldTransaction transaction, TablePlan plan) {
    return ((IcebergTransaction) transaction).stage(plan).share(context);
  }

  @Override
  public void close() {
    catalog.close();
    stores.close();
  }
}
