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
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.TableFiles;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.files.write.ParquetWriter;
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
  private record Past(TableFiles then, @Nullable TableFiles now, @Nullable TableState state) {}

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
    Map<Long, TableState> states = LakeHistory.states(catalog, old, old.head().id());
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
              TableFiles.read(catalog, old, then),
              now == null ? null : TableFiles.read(catalog, latest, now),
              states.get(then.id())));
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

  /** Writes the files, and returns what is to be committed. */
  public List<LakeTableChange> stage(
      LakeCommit commit, PendingFiles pending, LakeStore store, DuckDb duckDb) {
    ParquetWriter.fitThreads(
        duckDb, pasts.stream().anyMatch(past -> LakeFileWriter.isPartitioned(past.then().table())));
    List<LakeTableChange> changes = new ArrayList<>();
    for (Past past : pasts) {
      TableFiles then = past.then();
      TableFiles now = past.now();
      LakeTable was = then.table();
      boolean sameTable =
          now != null && now.table().id() == was.id() && shape(now.table()).equals(shape(was));
      LakeTableChange change;
      if (now != null && sameTable) {
        change = new LakeTableChange(now.table(), now.table());
        Set<Long> wholeThen =
            then.only(file -> file.isWholeAt(then.snapshot())).files().stream()
                .map(TableFiles.FileEntry::id)
                .collect(Collectors.toSet());
        now.only(file -> !file.hasDeletes() && wholeThen.contains(file.id()))
            .files()
            .forEach(file -> change.kept.add(file.id()));
      } else {
        change =
            new LakeTableChange(
                latest.newTable(
                    now == null ? was.name() : now.table().name(),
                    was.fields(),
                    was.comment(),
                    was.partitioning()),
                now == null ? null : now.table());
      }
      change.replaces = true;
      change.dependsOnRows = true;
      try (Closer closer = new Closer()) {
        String rows =
            TableListing.of(then.only(file -> !change.kept.contains(file.id())), List.of())
                .query(store, duckDb, closer);
        change.added.addAll(
            new LakeFileWriter(change.table, latest, OutputOptions.DEFAULT, pending, duckDb)
                .write(rows, false));
      }
      commit.add(change);
      commit.history().restore(change.table.name(), past.state());
      changes.add(change);
    }
    return changes;
  }

  private static List<Object> shape(LakeTable table) {
    return table.fields().stream().<Object>map(LakeField::shape).toList();
  }
}
