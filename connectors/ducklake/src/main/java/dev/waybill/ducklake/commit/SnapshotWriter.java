package dev.waybill.ducklake.commit;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.source.View;
import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTables;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.ducklake.metadata.Snapshots;
import dev.waybill.ducklake.metadata.TableManifest;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the catalog's rows for one snapshot, with the ids that follow the latest one's. */
public final class SnapshotWriter {
  private static final String INLINING_LIMIT = "data_inlining_row_limit";

  private final CatalogTransaction catalog;
  private final LakeMetadata.Head head;
  private final LakeMetadata planned;
  private final LakeMetadata current;
  private final CatalogBatch rows;
  private final FileEntryWriter files;
  private final long snapshot;
  private final Set<String> changes = new LinkedHashSet<>();
  private final Map<String, Long> newSchemas = new HashMap<>();
  private long nextCatalogId;
  private boolean changesSchema;

  SnapshotWriter(
      CatalogTransaction catalog,
      LakeMetadata.Head head,
      LakeMetadata planned,
      LakeMetadata current) {
    this.catalog = catalog;
    this.head = head;
    this.planned = planned;
    this.current = current;
    rows = new CatalogBatch(catalog);
    snapshot = head.id() + 1;
    nextCatalogId = head.nextCatalogId();
    files = new FileEntryWriter(catalog, rows, current, head, changes);
  }

  public static void createLake(CatalogTransaction catalog, String dataPath) {
    CatalogTables.create(catalog);
    CatalogBatch rows = new CatalogBatch(catalog);
    rows.insert("snapshot", 0, Snapshots.now(), 0, 1, 0);
    rows.insert("snapshot_changes", 0, "created_schema:\"main\"", null, null, null);
    rows.insert("schema", 0, UUID.randomUUID(), 0, null, "main", "main/", true);
    rows.insert("metadata", "version", "1.0", null, null);
    rows.insert("metadata", "created_by", "Waybill", null, null);
    rows.insert("metadata", "data_path", dataPath, null, null);
    rows.insert("metadata", "encrypted", "false", null, null);
    rows.run();
  }

  CatalogTransaction catalog() {
    return catalog;
  }

  CatalogBatch rows() {
    return rows;
  }

  /** The number of the new snapshot, or of the latest one while there is no change. */
  long snapshot() {
    return changes.isEmpty() ? head.id() : snapshot;
  }

  /** Makes a snapshot for the table's sake, even if none of its rows changed. */
  void touch(long table) {
    if (changes.stream()
        .noneMatch(change -> change.endsWith(":" + table) || change.startsWith("created_table"))) {
      changes.add("inserted_into_table:" + table);
    }
  }

  /** Returns the table's id. */
  long apply(LakeTableChange change) {
    LakeTable table = change.table();
    LakeTable before = change.before();
    long id = table.id();
    long partitioning = table.partitioning().id();
    if (table.isNew()) {
      if (before != null) {
        drop(before.id());
      }
      id = create(table);
      partitioning = partition(id, table.partitioning());
    } else if (before != null && !before.fields().equals(table.fields())) {
      alter(before, table);
    }
    files.apply(id, change, partitioning);
    return id;
  }

  private long schemaId(TableName table) {
    LakeMetadata.Schema existing = current.schemaFor(table);
    if (existing.id() != LakeTable.NEW) {
      return existing.id();
    }
    LakeMetadata.Schema schema = planned.schemaFor(table);
    return newSchemas.computeIfAbsent(
        schema.name(),
        name -> {
          changes.add("created_schema:" + CatalogDialect.name(name));
          rows.insert(
              "schema",
              nextCatalogId,
              schema.uuid(),
              snapshot,
              null,
              name,
              relative(schema.folder(), planned.dataPath()),
              true);
          return nextCatalogId++;
        });
  }

  static String relative(String path, String parent) {
    return path.startsWith(parent) ? path.substring(parent.length()) : path;
  }

  private String spelled(TableName name) {
    return CatalogDialect.name(planned.schemaFor(name).name())
        + "."
        + CatalogDialect.name(name.name());
  }

  private long create(LakeTable table) {
    long schema = schemaId(table.name());
    long id = nextCatalogId++;
    // A schema that another writer has just made may have another folder than was planned.
    String above =
        (newSchemas.containsValue(schema) ? planned : current).schemaFor(table.name()).folder();
    changesSchema = true;
    changes.add("created_table:" + spelled(table.name()));
    rows.insert(
        "table",
        id,
        table.uuid(),
        snapshot,
        null,
        schema,
        table.name().name(),
        relative(table.folder(), above),
        table.folder().startsWith(above));
    rows.insert("schema_versions", snapshot, head.schemaVersion() + 1, id);
    comment(id, table.comment());
    table.fields().forEach(field -> addColumn(id, field, null, Map.of()));
    if (hasInliningColumn(table)) {
      stopInlining(id);
    }
    return id;
  }

  /** Whether a column has a name that version 1.0 needs for rows that the catalog holds. */
  private boolean hasInliningColumn(LakeTable table) {
    return current.isVersionOneZero()
        && Stream.of("row_id", "begin_snapshot", "end_snapshot")
            .anyMatch(name -> LakeField.find(table.fields(), name) != null);
  }

  /** Has the extension write even the smallest insert to a file. */
  private void stopInlining(long table) {
    rows.execute(
        "DELETE FROM ducklake_metadata WHERE key = ? AND scope = 'table' AND scope_id = ?",
        INLINING_LIMIT,
        table);
    rows.insert("metadata", INLINING_LIMIT, "0", "table", table);
  }

  private void comment(long object, @Nullable String comment) {
    if (comment != null) {
      rows.insert("tag", object, snapshot, null, "comment", comment);
    }
  }

  private long partition(long table, Partitioning partitioning) {
    if (partitioning.keys().isEmpty()) {
      return LakeTable.NEW;
    }
    long id = nextCatalogId++;
    rows.insert("partition_info", id, table, snapshot, null);
    for (int i = 0; i < partitioning.keys().size(); i++) {
      Partitioning.Key key = partitioning.keys().get(i);
      rows.insert("partition_column", id, table, i, key.column(), key.transform());
    }
    return id;
  }

  /** Writes the rows of a field and its members, but for those that are as they were. */
  private void addColumn(
      long table, LakeField field, @Nullable Long parent, Map<Long, LakeField> old) {
    LakeField was = old.get(field.id());
    if (was == null
        || !was.typeName().equals(field.typeName())
        || was.nullable() != field.nullable()) {
      if (was != null) {
        rows.execute(
            "UPDATE ducklake_column SET end_snapshot = ? WHERE end_snapshot IS NULL AND table_id = ? AND column_id = ?",
            snapshot,
            table,
            field.id());
      } else if (field.comment() != null) {
        rows.insert("column_tag", table, field.id(), snapshot, null, "comment", field.comment());
      }
      LakeField.Defaults defaults = field.defaults();
      rows.insert(
          "column",
          field.id(),
          snapshot,
          null,
          table,
          field.order(),
          field.name(),
          field.typeName(),
          defaults.initial(),
          defaults.value(),
          field.nullable(),
          parent,
          defaults.kind(),
          defaults.dialect());
    }
    field.children().forEach(child -> addColumn(table, child, field.id(), old));
  }

  private void alter(LakeTable before, LakeTable table) {
    long version = head.schemaVersion() + 1;
    changesSchema = true;
    changes.add("altered_table:" + table.id());
    Map<Long, LakeField> old =
        before.fields().stream()
            .flatMap(LakeField::all)
            .collect(Collectors.toMap(LakeField::id, field -> field));
    table.fields().forEach(field -> addColumn(table.id(), field, null, old));
    rows.insert("schema_versions", snapshot, version, table.id());
    if (hasInliningColumn(table)) {
      stopInlining(table.id());
    } else if (!TableManifest.inlinedTables(catalog, table.id()).isEmpty()) {
      // The extension inserts by position into the newest of these.
      String name = "ducklake_inlined_data_" + table.id() + "_" + version;
      rows.add(
          "CREATE TABLE %1$s (%2$srow_id BIGINT, %2$sbegin_snapshot BIGINT, %2$send_snapshot BIGINT, %3$s)"
              .formatted(
                  name,
                  TableManifest.systemPrefix(current),
                  table.fields().stream()
                      .map(
                          field ->
                              CatalogDialect.name(field.name())
                                  + " "
                                  + catalog.dialect().columnType(field.type()))
                      .collect(joining(", "))));
      rows.insert("inlined_data_tables", table.id(), name, version);
    }
  }

  private void drop(long table) {
    changes.add("dropped_table:" + table);
    Stream.of(
            "table",
            "column",
            "column_tag",
            "data_file",
            "delete_file",
            "partition_info",
            "sort_info")
        .forEach(name -> rows.end(name, "table_id", List.of(table), snapshot));
    rows.end("tag", "object_id", List.of(table), snapshot);
  }

  void apply(LakeCommit.NewView added) {
    LakeMetadata.StoredView old = current.view(added.name());
    if (old != null) {
      changes.add("dropped_view:" + old.id());
      rows.end("view", "view_id", List.of(old.id()), snapshot);
      rows.end("tag", "object_id", List.of(old.id()), snapshot);
    }
    long schema = schemaId(added.name());
    long id = nextCatalogId++;
    changesSchema = true;
    changes.add("created_view:" + spelled(added.name()));
    View view = added.view();
    rows.insert(
        "view",
        id,
        LakeStore.newUuid(),
        snapshot,
        null,
        schema,
        added.name().name(),
        "duckdb",
        view.query(),
        view.columns().stream()
            .map(column -> CatalogDialect.name(column.name()))
            .collect(joining(",")));
    comment(id, view.comment());
  }

  /** Writes it all, the snapshot's own row first: its key decides between racing writers. */
  long finish(String time, LakeOptions options, boolean isPassing) {
    if (!changes.isEmpty()) {
      CatalogBatch first = new CatalogBatch(catalog);
      first.insert(
          "snapshot",
          snapshot,
          time,
          head.schemaVersion() + (changesSchema ? 1 : 0),
          nextCatalogId,
          files.nextId());
      first.insert(
          "snapshot_changes",
          snapshot,
          String.join(",", changes),
          options.author(),
          options.message(),
          isPassing ? PassingSnapshots.MARK : null);
      first.run();
    }
    rows.run();
    return snapshot();
  }
}
