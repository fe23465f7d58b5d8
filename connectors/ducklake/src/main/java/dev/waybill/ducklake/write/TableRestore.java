package dev.waybill.ducklake.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.TableState;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeHistory;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.commit.RowDeleter;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.kit.file.history.StateChain;
import dev.waybill.kit.file.stage.WriterThreads;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives tables the rows, columns and cursors that they had at a snapshot. A file that has ended is
 * copied, not listed again: expiring its first entry would delete it.
 */
public final class TableRestore {
  private record Past(
      TableManifest then, @Nullable TableManifest now, @Nullable TableState state) {}

  private final LakeMetadata latest;
  private final List<Past> pasts = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  public TableRestore(
      CatalogTransaction catalog,
      CatalogAddress address,
      String at,
      List<String> patterns,
      LoadContext context) {
    latest = LakeMetadata.read(catalog, address, null, context);
    LakeMetadata old = LakeMetadata.read(catalog, address, at, context);
    Map<Long, List<String>> states = LakeHistory.stateRecords(catalog, old.head().id());
    Map<Long, LakeTable> others = new LinkedHashMap<>();
    latest.tables().forEach(table -> others.put(table.id(), table));
    Set<Long> oldIds = old.tables().stream().map(LakeTable::id).collect(Collectors.toSet());
    for (TableName name :
        new TableSelection(patterns, List.of(), null, null)
            .choose(
                old.tables().stream().map(LakeTable::name).toList(),
                LakeMetadata.DEFAULT_SCHEMA,
                address.location())) {
      LakeTable then = requireNonNull(old.table(name));
      LakeTable now = others.containsKey(then.id()) ? others.get(then.id()) : latest.table(name);
      if (now != null && now.id() != then.id() && oldIds.contains(now.id())) {
        throw new LoadException(
            ErrorCode.TABLE_EXISTS,
            "another table has been renamed to %s since; rename it back first, or choose other tables with --table"
                .formatted(name));
      }
      if (now != null) {
        others.remove(now.id());
      }
      pasts.add(
          new Past(
              TableManifest.read(catalog, old, then),
              now == null ? null : TableManifest.read(catalog, latest, now),
              StateChain.read(then.name(), states.getOrDefault(then.id(), List.of()))));
    }
    if (patterns.isEmpty()) {
      others
          .values()
          .forEach(
              table ->
                  notices.add(
                      "table %s is newer than the snapshot, and stays as it is"
                          .formatted(table.name())));
    }
  }

  public LakeMetadata latest() {
    return latest;
  }

  public List<String> notices() {
    return notices;
  }

  /** Writes the files, and returns what it has added to the commit. */
  public List<LakeTableChange> stage(LakeCommit commit, OpenLake lake) {
    LoadContext context = lake.context();
    WriterThreads.fit(
        pasts.stream().anyMatch(past -> past.then().table().isPartitioned()), context);
    List<LakeTableChange> changes = new ArrayList<>();
    for (Past past : pasts) {
      LakeTable now = past.now() == null ? null : past.now().table();
      LakeTableChange change = new LakeTableChange(definition(past.then().table(), now), now);
      Set<Long> kept =
          change.table().isNew()
              ? Set.of()
              : unchangedFiles(past.then(), requireNonNull(past.now()));
      LakeLayout layout = LakeLayout.of(change.table(), latest, OutputOptions.DEFAULT);
      if (!change.table().isNew()) {
        new RowDeleter(change, layout, commit.files(), lake)
            .endAllBut(kept, requireNonNull(past.now()), DuckDb.of(context));
      }
      change.requireUnchangedRows(latest.head().id());
      copy(
          past.then().only(file -> !kept.contains(file.id())),
          change,
          layout,
          commit.files(),
          lake.store(),
          DuckDb.of(context));
      commit.add(change);
      commit.restoreState(change.table().name(), past.state());
      changes.add(change);
    }
    return changes;
  }

  /** The present table if it still has the same columns, or else a new one in its place. */
  private LakeTable definition(LakeTable then, @Nullable LakeTable now) {
    return now != null && now.id() == then.id() && shape(now).equals(shape(then))
        ? now
        : latest.newTable(
            now == null ? then.name() : now.name(),
            then.fields(),
            then.comment(),
            then.partitioning());
  }

  /** The ids of the files that are whole at both snapshots. */
  private static Set<Long> unchangedFiles(TableManifest then, TableManifest now) {
    Set<Long> wholeThen =
        then.files().stream()
            .filter(file -> file.isWholeAt(then.snapshot()))
            .map(FileEntry::id)
            .collect(Collectors.toSet());
    return now.files().stream()
        .filter(file -> !file.hasDeletes() && wholeThen.contains(file.id()))
        .map(FileEntry::id)
        .collect(Collectors.toSet());
  }

  private static void copy(
      TableManifest rows,
      LakeTableChange change,
      LakeLayout layout,
      PendingFiles pending,
      LakeStore store,
      DuckDb duckDb) {
    try (Closer closer = new Closer()) {
      String query = TableListing.of(rows, List.of()).query(store, duckDb, closer);
      for (StagedFile file : layout.write(query, pending.newPath(), duckDb)) {
        change.addFile(pending.addDataFile(file, change.table().folder(), layout));
      }
    }
  }

  private static List<Object> shape(LakeTable table) {
    return table.fields().stream().<Object>map(LakeField::shape).toList();
  }
}
