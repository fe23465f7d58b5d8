package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.ducklake.metadata.SystemFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The catalog's rows for the files that one snapshot adds, ends and replaces. */
final class FileEntryWriter {
  private final SnapshotWriter writer;
  private final CatalogTransaction catalog;
  private final CatalogBatch rows;
  private final LakeMetadata current;
  private final long snapshot;
  private long nextFileId;

  FileEntryWriter(SnapshotWriter writer, LakeMetadata current, LakeMetadata.Head head) {
    this.writer = writer;
    this.current = current;
    catalog = writer.catalog();
    rows = writer.rows();
    snapshot = head.id() + 1;
    nextFileId = head.nextFileId();
  }

  long nextId() {
    return nextFileId;
  }

  void apply(long id, LakeTableChange change, long partitioning) {
    InlinedRowWriter inlined = new InlinedRowWriter(writer, change, id);
    inlined.remove();
    removeFiles(id, change);
    Map<List<NameMapping>, Long> mappings = new HashMap<>();
    if (change.added.stream().anyMatch(file -> !file.mapping().isEmpty())) {
      OwnedFiles.requireUnknown(change.added, catalog, current);
      NameMapping.read(catalog, id)
          .forEach((mappingId, mapping) -> mappings.put(mapping, mappingId));
    }
    long rowId = TableStats.update(id, change, catalog, rows);
    if (change.inlinedInsert != null) {
      inlined.insert(change.inlinedInsert, rowId);
      // The extension's sessions keep a table's statistics until this has changed.
      nextFileId++;
    }
    for (NewFile file : change.added) {
      Long mapping =
          file.mapping().isEmpty()
              ? null
              : mappings.computeIfAbsent(file.mapping(), names -> addMapping(id, names));
      addDataFile(id, change.table(), file, snapshot, rowId, partitioning, mapping);
      rowId += file.rows();
      writer.note(change, "inserted_into_table", id);
    }
    for (LakeTableChange.Backdated moved : change.backdated) {
      long fileId =
          addDataFile(
              id, change.table(), moved.file(), moved.begin(), 0, moved.partitioning(), null);
      if (moved.deletes() != null) {
        addDeleteFile(change.table(), fileId, moved.deletes(), null);
      }
    }
  }

  private void removeFiles(long table, LakeTableChange change) {
    List<Long> ended = List.copyOf(change.endedFiles);
    rows.end("data_file", "data_file_id", ended, snapshot);
    rows.end("delete_file", "data_file_id", ended, snapshot);
    List<DeletionSchedule.Unused> oldDeletes = new ArrayList<>();
    for (LakeTableChange.NewDeletes deletes : change.deleteFiles.values()) {
      FileEntry file = deletes.of();
      file.deleteFiles()
          .forEach(
              old ->
                  oldDeletes.add(new DeletionSchedule.Unused(old.id(), old.path(), writer.time())));
      addDeleteFile(
          change.table(),
          file.id(),
          deletes.file(),
          change.endedFiles.contains(file.id()) ? (Long) snapshot : file.end());
      if (deletes.assumedSnapshot() != null && file.hasDeletes()) {
        // The extension does not notice a backdated delete file, and would commit its own beside
        // it.
        writer.note(change, "inserted_into_table", table);
      }
    }
    DeletionSchedule schedule = new DeletionSchedule(rows, current.dataPath());
    schedule.addDeleteFiles(oldDeletes);
    schedule.addDataFiles(
        change.replacedFiles.stream()
            .map(file -> new DeletionSchedule.Unused(file.id(), file.path(), writer.time()))
            .toList());
    if (!ended.isEmpty() || !change.deleteFiles.isEmpty()) {
      writer.note(change, "deleted_from_table", table);
    }
  }

  private void addDeleteFile(LakeTable table, long dataFile, NewFile deletes, @Nullable Long end) {
    rows.insert(
        "delete_file",
        nextFileId++,
        table.id(),
        requireNonNullElse(deletes.firstSnapshot(), snapshot),
        end,
        dataFile,
        SnapshotWriter.relative(deletes.path(), table.folder()),
        true,
        "parquet",
        deletes.rows(),
        deletes.bytes(),
        deletes.footerBytes(),
        null,
        deletes.lastSnapshot());
  }

  private long addDataFile(
      long id,
      LakeTable table,
      NewFile file,
      long begin,
      long rowId,
      long partitioning,
      @Nullable Long mapping) {
    long fileId = nextFileId++;
    Long last = file.lastSnapshot();
    rows.insert(
        "data_file",
        fileId,
        id,
        begin,
        null,
        null,
        SnapshotWriter.relative(file.path(), table.folder()),
        file.path().startsWith(table.folder()),
        "parquet",
        file.rows(),
        file.bytes(),
        file.footerBytes(),
        // With a start, the extension's compaction would number the rows anew.
        file.hasRowIds() ? null : rowId,
        file.partition().isEmpty() ? null : partitioning,
        null,
        mapping,
        last == null ? null : Math.max(begin, last));
    file.stats()
        .forEach(
            (column, stats) -> {
              if (!SystemFields.hasId(column)) {
                rows.insert(
                    "file_column_stats",
                    fileId,
                    id,
                    column,
                    stats.bytes(),
                    stats.values(),
                    stats.nulls(),
                    stats.min(),
                    stats.max(),
                    stats.hasNan(),
                    null);
              }
            });
    for (int i = 0; i < file.partition().size(); i++) {
      rows.insert("file_partition_value", fileId, id, i, file.partition().get(i));
    }
    return fileId;
  }

  private long addMapping(long table, List<NameMapping> names) {
    long id = nextFileId++;
    rows.insert("column_mapping", id, table, "map_by_name");
    addNames(id, names, null, new AtomicLong());
    return id;
  }

  private void addNames(
      long mapping, List<NameMapping> names, @Nullable Long parent, AtomicLong ordinals) {
    for (NameMapping name : names) {
      long ordinal = ordinals.getAndIncrement();
      rows.insert(
          "name_mapping", mapping, ordinal, name.source(), name.target(), parent, name.fromPath());
      addNames(mapping, name.children(), ordinal, ordinals);
    }
  }
}
