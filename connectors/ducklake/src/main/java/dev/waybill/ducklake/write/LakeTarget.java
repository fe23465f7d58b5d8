package dev.waybill.ducklake.write;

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
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeHistory;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.TableFiles;
import dev.waybill.files.write.ParquetWriter;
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
public final class LakeTarget implements PartKeeper, ViewHolder, HistoryKeeper, ClusterTarget {
  private final TargetRequest request;
  private final LoadContext context;
  private final CatalogAddress address;
  private final LakeStore store;
  private final LakeMetadata metadata;
  private final Map<Long, TableState> states = new HashMap<>();
  private final Map<TableName, LakeTable> planned = new HashMap<>();
  private final List<LakeParts> claimed = new ArrayList<>();

  private LakeTarget(TargetRequest request, LoadContext context) {
    this.request = request;
    this.context = context;
    address = new CatalogAddress(request.location(), context);
    store = new LakeStore(context);

    metadata =
        LakeMetadata.toWrite(
            address,
            store,
            request.lake(),
            context,
            (catalog, found) ->
                states.putAll(LakeHistory.states(catalog, found, found.head().id())));
  }

  public static LakeTarget open(TargetRequest request, LoadContext context) {
    LakeTarget target = new LakeTarget(request, context);
    if (request.writable()) {
      KeptFolder.sweep(target.root(), target.address, target::isInHistory);
      if (!target.metadata.isNew()) {
        new PendingFiles(target.metadata, target.address, target.store, context)
            .tidy(target.address);
      }
    }
    return target;
  }

  private Path root() {
    return PendingFiles.root(metadata, context);
  }

  private boolean isInHistory(String loadId) {
    return !history(loadId, 1).isEmpty();
  }

  public CatalogAddress address() {
    return address;
  }

  public LakeMetadata metadata() {
    return metadata;
  }

  public @Nullable String givenDataPath() {
    return request.lake().dataPath();
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    LakeTable table = metadata.table(name);
    if (table == null) {
      return null;
    }
    return new ExistingTable(
        new TableName(
            metadata.schemaFor(name).name().equals(LakeMetadata.DEFAULT_SCHEMA)
                ? null
                : table.schema(),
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
    LakeCommit.requireMessage(metadata, request.lake(), address);
    TablePlanning planning =
        new TablePlanning(
            wanted, metadata, request.outputOptions().partitionBy(), address, context.timeZone());
    planned.put(LakeMetadata.key(wanted.name()), planning.table());
    return planning.plan();
  }

  @Override
  public OldTransaction begin() {
    return new LakeTransaction();
  }

  @Override
  public SharedStage share(OldTransaction transaction, TablePlan plan) {
    LakeTransaction load = (LakeTransaction) transaction;
    LakeTableChange change = load.change(plan);
    return new SharedLakeStage(
        change,
        LakeFileWriter.Format.of(change.table, metadata, request.outputOptions()),
        load.pending.share(change.table.folder(), context),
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
    LakeTable table = requireNonNull(planned.get(LakeMetadata.key(plan.request().name())));
    ParquetWriter.fitThreads(DuckDb.of(context), LakeFileWriter.isPartitioned(table));
    DuckDb connection = DuckDb.of(context).duplicate();
    PendingFiles pending = new PendingFiles(metadata, address, store, context);
    return new LakeStage(
        plan,
        new LakeTableChange(table, null),
        new LakeFileWriter(table, metadata, request.outputOptions(), pending, connection),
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
    if (metadata.table(name) != null || (mode == Mode.CREATE && metadata.view(name) != null)) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists in %s; leave the view out with --exclude, or replace a view with --mode replace"
              .formatted(name, address));
    }
    ((LakeTransaction) transaction).commit.add(new LakeCommit.NewView(name, view));
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    Function<CatalogTransaction, List<String>> reader =
        catalog -> LakeHistory.waybills(catalog, loadId, limit);
    return loadId == null
        ? address.read(reader)
        : requireNonNullElse(address.readIfPresent(reader), List.of());
  }

  @Override
  public @Nullable TableState state(TableName name) {
    LakeTable table = metadata.table(name);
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
  }

  /** The rows of the tables that this load replaces, by their ids. */
  private Map<Long, Long> countReplaced() {
    List<LakeTable> replaced =
        planned.keySet().stream().flatMap(name -> Stream.ofNullable(metadata.table(name))).toList();
    if (request.mode() != Mode.REPLACE || replaced.isEmpty()) {
      return Map.of();
    }
    return address.read(
        catalog ->
            replaced.stream()
                .collect(
                    Collectors.toMap(
                        LakeTable::id,
                        table -> TableFiles.read(catalog, metadata, table).latestRows())));
  }

  private final class LakeTransaction implements OldTransaction {
    private final Map<Long, Long> oldRows = countReplaced();
    private final LakeCommit commit = new LakeCommit(address, metadata, request.lake(), context);
    private final PendingFiles pending = new PendingFiles(metadata, address, store, context);
    private final List<DuckDb> connections = new CopyOnWriteArrayList<>();
    private final int maxTables =
        ParquetWriter.fitThreads(
            DuckDb.of(context), planned.values().stream().anyMatch(LakeFileWriter::isPartitioned));
    private final List<Path> discarded = new ArrayList<>();
    private @Nullable Long snapshot;

    @Override
    public int maxTables() {
      return maxTables;
    }

    LakeTableChange change(TablePlan plan) {
      TableName name = plan.request().name();
      LakeTable table = requireNonNull(planned.get(LakeMetadata.key(name)));
      LakeTableChange change = new LakeTableChange(table, metadata.table(name));
      Mode mode = plan.request().mode();
      change.replaces = mode == Mode.REPLACE;
      change.oldRows = oldRows.getOrDefault(table.id(), 0L);
      change.dependsOnRows = mode != Mode.APPEND;
      commit.add(change);
      return change;
    }

    @Override
    public OldStage stage(TablePlan plan) {
      LakeTableChange change = change(plan);
      LakeTable table = change.table;
      Mode mode = plan.request().mode();
      DuckDb connection = DuckDb.of(context).duplicate();
      connections.add(connection);
      LakeFileWriter writer =
          new LakeFileWriter(table, metadata, request.outputOptions(), pending, connection);
      return mode == Mode.MERGE && !table.isNew()
          ? new MergeStage(plan, change, writer, connection, metadata, address, store)
          : new LakeStage(plan, change, writer, connection);
    }

    @Override
    public void commit() {
      // First, so that no crash leaves parts behind a commit that they knew nothing of.
      discarded.forEach(LakeParts::discard);
      snapshot = commit.run(pending);
      claimed.forEach(LakeParts::published);
    }

    @Override
    public @Nullable Long snapshot() {
      return snapshot;
    }

    @Override
    public void close() {
      try (pending) {
        connections.forEach(DuckDb::close);
      } catch (LoadException e) {
        // They hold nothing that outlives the instance.
      }
    }
  }
}
