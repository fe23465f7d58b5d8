package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.ducklake.metadata.TableManifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The catalog's rows for the files and inlined rows that one snapshot adds and ends. */
final class FileEntryWriter {
  private final CatalogTransaction catalog;
  private final CatalogBatch rows;
  private final LakeMetadata current;
  private final long snapshot;
  private final Set<String> changes;
  private long nextFileId;

  /** Adds to {@code changes} what the snapshot must say of itself. */
  FileEntryWriter(
      CatalogTransaction catalog,
      CatalogBatch rows,
      LakeMetadata current,
      LakeMetadata.Head head,
      Set<String> changes) {
    this.catalog = catalog;
    this.rows = rows;
    this.current = current;
    this.changes = changes;
    snapshot = head.id() + 1;
    nextFileId = head.nextFileId();
  }

  long nextId() {
    return nextFileId;
  }

  void apply(long id, LakeTableChange change, long partitioning) {
    endRows(id, change);
    Map<List<NameMapping>, Long> mappings = new HashMap<>();
    if (change.added().stream().anyMatch(file -> !file.mapping().isEmpty())) {
      OwnedFiles.requireUnknown(change.added(), catalog, current);
      NameMapping.read(catalog, id)
          .forEach((mappingId, mapping) -> mappings.put(mapping, mappingId));
    }
    long rowId = TableStats.update(id, change, catalog, rows);
    for (NewFile file : change.added()) {
      addFile(id, change.table(), file, rowId, partitioning, mappings);
      rowId += file.rows();
    }
  }

  private void endRows(long table, LakeTableChange change) {
    if (!change.added().isEmpty()) {
      changes.add("inserted_into_table:" + table);
    }
    boolean all = change.removesAllRows();
    List<Long> ended = new ArrayList<>(change.removedFiles());
    if (all) {
      ended.addAll(
          catalog.query(
              row -> row.getLong(1),
              "SELECT data_file_id FROM ducklake_data_file WHERE end_snapshot IS NULL AND table_id = ?",
              table));
      ended.removeAll(change.keptFiles());
    }
    rows.end("data_file", "data_file_id", ended, snapshot);
    ended.addAll(change.deleteFiles().keySet());
    rows.end("delete_file", "data_file_id", ended, snapshot);
    change
        .deleteFiles()
        .forEach(
            (file, deletes) ->
                rows.insert(
                    "delete_file",
                    nextFileId++,
                    table,
                    snapshot,
                    null,
                    file,
                    SnapshotWriter.relative(deletes.path(), change.table().folder()),
                    true,
                    "parquet",
                    deletes.rows(),
                    deletes.bytes(),
                    deletes.footerBytes(),
                    null,
                    null));
    if (!ended.isEmpty()) {
      changes.add("deleted_from_table:" + table);
    }
    String prefix = TableManifest.systemPrefix(current);
    String live = " WHERE " + prefix + "end_snapshot IS NULL";
    BiFunction<String, String, String> ending =
        (name, condition) ->
            "UPDATE %s SET %send_snapshot = %s%s%s"
                .formatted(CatalogDialect.name(name), prefix, snapshot, live, condition);
    for (String name :
        all ? TableManifest.inlinedTables(catalog, table).keySet() : Set.<String>of()) {
      if (!catalog
          .select("SELECT 1 FROM " + CatalogDialect.name(name) + live + " LIMIT 1", row -> true)
          .isEmpty()) {
        rows.add(ending.apply(name, ""));
        changes.add("inlined_delete:" + table);
      }
    }
    change
        .removedInlinedRows()
        .forEach(
            (name, ids) -> {
              CatalogBatch.chunks(ids)
                  .forEach(
                      some ->
                          rows.add(
                              ending.apply(
                                  name,
                                  catalog
                                      .dialect()
                                      .fill(" AND " + prefix + "row_id IN (?)", some))));
              changes.add("inlined_delete:" + table);
            });
  }

  private void addFile(
      long id,
      LakeTable table,
      NewFile file,
      long rowId,
      long partitioning,
      Map<List<NameMapping>, Long> mappings) {
    Long mapping =
        file.mapping().isEmpty()
            ? null
            : mappings.computeIfAbsent(file.mapping(), names -> addMapping(id, names));
    long fileId = nextFileId++;
    rows.insert(
        "data_file",
        fileId,
        id,
        snapshot,
        null,
        null,
        SnapshotWriter.relative(file.path(), table.folder()),
        file.path().startsWith(table.folder()),
        "parquet",
        file.rows(),
        file.bytes(),
        file.footerBytes(),
        rowId,
        file.partition().isEmpty() ? null : partitioning,
        null,
        mapping,
        null);
    file.stats()
        .forEach(
            (column, stats) ->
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
                    null));
    for (int i = 0; i < file.partition().size(); i++) {
      rows.insert("file_partition_value", fileId, id, i, file.partition().get(i));
    }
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
