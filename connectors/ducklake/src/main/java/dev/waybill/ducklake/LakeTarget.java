package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.legacy.ClusterTarget;
import dev.waybill.api.legacy.HistoryKeeper;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.PartKeeper;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.legacy.ViewHolder;
import dev.waybill.api.source.View;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.files.output.PartsStage;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lake as a target. It plans on one snapshot, and holds the catalog again only to commit. */
final class LakeTarget implements PartKeeper, ViewHolder, HistoryKeeper, ClusterTarget {
  private final TargetRequest request;
  private final LoadContext context;
  private final CatalogAddress address;
  private final DataStore store;
  private final Contents contents;
  private final Map<Long, TableState> states = new HashMap<>();
  private final Map<TableName, LakeTable> planned = new HashMap<>();
  private final List<LakeParts> claimed = new ArrayList<>();

  private LakeTarget(TargetRequest request, LoadContext context) {
    this.request = request;
    this.context = context;
    address = new CatalogAddress(request.location(), context);
    store = new DataStore(context);

    contents =
        Contents.toWrite(
            address,
            store,
            request.lake(),
            context,
            (catalog, found) ->
                states.putAll(LakeHistory.states(catalog, found, found.head().id())));
  }

  static LakeTarget open(TargetRequest request, LoadContext context) {
    LakeTarget target = new LakeTarget(request, context);
    if (request.writable()) {
      KeptFolder.sweep(target.root(), target.address, target::isInHistory);
      if (!target.contents.isNew()) {
        new Workspace(target.contents, target.address, target.store, context).tidy(target.address);
      }
    }
    return target;
  }

  private Path root() {
    return Workspace.root(contents, context);
  }

  private boolean isInHistory(String loadId) {
    return !history(loadId, 1).isEmpty();
  }

  CatalogAddress address() {
    return address;
  }

  Contents contents() {
    return contents;
  }

  @Nullable String givenDataPath() {
    return request.lake().dataPath();
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    LakeTable table = contents.table(name);
    if (table == null) {
      return null;
    }
    return new ExistingTable(
        new TableName(
            contents.schemaFor(name).name().equals(Contents.DEFAULT_SCHEMA) ? null : table.schema(),
            table.name().name()),
        table.fields().stream()
            .map(
                field ->
                    new ExistingColumn(
                        field.name(),
                        field.type().toString(),
                        field.type(),
                        field.nullable() || field.hasDefault()
                            ? ExistingColumn.Filling.OPTIONAL
                            : ExistingColumn.Filling.REQUIRED))
            .toList());
  }

  @Override
  public TablePlan plan(TableRequest wanted) {
    Commit.requireMessage(contents, request.lake(), address);
    TablePlanning planning =
        new TablePlanning(
            wanted, contents, request.outputOptions().partitionBy(), address, context.timeZone());
    planned.put(Contents.key(wanted.name()), planning.table());
    return planning.plan();
  }

  @Override
  public OldTransaction begin() {
    return new LakeTransaction();
  }

  @Override
  public SharedStage share(OldTransaction transaction, TablePlan plan) {
    LakeTransaction load = (LakeTransaction) transaction;
    TableChange change = load.change(plan);
    return new SharedLakeStage(
        change,
        FileWriter.Format.of(change.table, contents, request.outputOptions()),
        load.workspace.share(change.table.folder(), context),
        context);
  }

  @Override
  public KeptParts claim(TableName table) {
    LakeParts parts =
        new LakeParts(
            table, KeptFolder.of(root(), address, table), this::isInHistory, this::partStage);
    claimed.add(parts);
    return parts;
  }

  private LakeStage partStage(TablePlan plan) {
    LakeTable table = requireNonNull(planned.get(Contents.key(plan.request().name())));
    PartsStage.fitThreads(DuckDb.of(context), List.of(FileWriter.partitionedAs(table)));
    DuckDb connection = DuckDb.of(context).duplicate();
    Workspace workspace = new Workspace(contents, address, store, context);
    return new LakeStage(
        plan,
        new TableChange(table, null),
        new FileWriter(table, contents, request.outputOptions(), workspace, connection),
        connection);
  }

  @Override
  public void discardParts(OldTransaction transaction, List<TableName> tables) {
    tables.forEach(
        table ->
            ((LakeTransaction) transaction).discarded.add(KeptFolder.of(root(), address, table)));
  }

  @Override
  public void addView(OldTransaction transaction, TableName name, View view, Mode mode) {
    if (contents.table(name) != null || (mode == Mode.CREATE && contents.view(name) != null)) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists in %s; leave the view out with --exclude, or replace a view with --mode replace"
              .formatted(name, address));
    }
    ((LakeTransaction) transaction).commit.add(new Commit.NewView(name, view));
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    Function<Catalog, List<String>> reader =
        catalog -> LakeHistory.waybills(catalog, loadId, limit);
    return loadId == null
        ? address.read(reader)
        : requireNonNullElse(address.readIfPresent(reader), List.of());
  }

  @Override
  public @Nullable TableState state(TableName name) {
    LakeTable table = contents.table(name);
    return table == null ? null : states.get(table.id());
  }

  @Override
  public void record(OldTransaction transaction, HistoryEntry entry) {
    ((LakeTransaction) transaction).commit.history().record(entry);
    claimed.forEach(parts -> parts.publishAs(entry.loadId()));
  }

  @Override
  public void close() {
    claimed.forEach(LakeParts::close);
    store.close();
  }

  /** The rows of the tables that this load replaces, by their ids. */
  private Map<Long, Long> countReplaced() {
    List<LakeTable> replaced =
        planned.keySet().stream().flatMap(name -> Stream.ofNullable(contents.table(name))).toList();
    if (request.mode() != Mode.REPLACE || replaced.isEmpty()) {
      return Map.of();
    }
    return address.read(
        catalog ->
            replaced.stream()
                .collect(
                    Collectors.toMap(
                        LakeTable::id,
                        table -> TableData.read(catalog, contents, table).latestRows())));
  }

  private final class LakeTransaction implements OldTransaction {
    private final Map<Long, Long> oldRows = countReplaced();
    private final Commit commit = new Commit(address, contents, request.lake(), context);
    private final Workspace workspace = new Workspace(contents, address, store, context);
    private final List<DuckDb> connections = new CopyOnWriteArrayList<>();
    private final int maxTables =
        PartsStage.fitThreads(
            DuckDb.of(context), planned.values().stream().map(FileWriter::partitionedAs).toList());
    private final List<Path> discarded = new ArrayList<>();
    private @Nullable Long snapshot;

    @Override
    public int maxTables() {
      return maxTables;
    }

    TableChange change(TablePlan plan) {
      TableName name = plan.request().name();
      LakeTable table = requireNonNull(planned.get(Contents.key(name)));
      TableChange change = new TableChange(table, contents.table(name));
      Mode mode = plan.request().mode();
      change.replaces = mode == Mode.REPLACE;
      change.oldRows = oldRows.getOrDefault(table.id(), 0L);
      change.dependsOnRows = mode != Mode.APPEND;
      commit.add(change);
      return change;
    }

    @Override
    public OldStage stage(TablePlan plan) {
      TableChange change = change(plan);
      LakeTable table = change.table;
      Mode mode = plan.request().mode();
      DuckDb connection = DuckDb.of(context).duplicate();
      connections.add(connection);
      FileWriter writer =
          new FileWriter(table, contents, request.outputOptions(), workspace, connection);
      return mode == Mode.MERGE && !table.isNew()
          ? new MergeStage(plan, change, writer, connection, contents, address, store)
          : new LakeStage(plan, change, writer, connection);
    }

    @Override
    public void commit() {
      // First, so that no crash leaves parts behind a commit that they knew nothing of.
      discarded.forEach(LakeParts::discard);
      snapshot = commit.run(workspace);
      claimed.forEach(LakeParts::published);
    }

    @Override
    public @Nullable Long snapshot() {
      return snapshot;
    }

    @Override
    public void close() {
      try (workspace) {
        connections.forEach(DuckDb::close);
      } catch (LoadException e) {
        // They hold nothing that outlives the instance.
      }
    }
  }
}
