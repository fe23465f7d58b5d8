package dev.waybill.ducklake.commit;

import static dev.waybill.api.type.UniqueNames.fold;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.source.View;
import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTables;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.InlinedTables;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.ducklake.metadata.Snapshots;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the catalog's rows for one snapshot, with the ids that follow the latest one's. */
public final class SnapshotWriter {
  /** In {@code commit_extra_info}, of a snapshot that may expire early. */
  public static final String PASSING = "waybill: passing";

  static final String INLINING_LIMIT = "data_inlining_row_limit";

  private final CatalogTransaction catalog;
  private final LakeMetadata.Head head;
  private final LakeMetadata current;
  private final CatalogBatch rows;
  private final FileEntryWriter files;
  private final long snapshot;
  private final Instant time;
  private final Set<String> changes = new LinkedHashSet<>();
  private final Map<String, LakeMetadata.Schema> newSchemas = new HashMap<>();
  private long nextCatalogId;
  private boolean changesSchema;

  SnapshotWriter(CatalogTransaction catalog, LakeMetadata.Head head, LakeMetadata current) {
    this.catalog = catalog;
    this.head = head;
    this.current = current;
    rows = new CatalogBatch(catalog);
    snapshot = head.id() + 1;
    time = Snapshots.after(head.time());
    nextCatalogId = head.nextCatalogId();
    files = new FileEntryWriter(this, current, head);
  }

  public static void createLake(CatalogTransaction catalog, String dataPath, String uuid) {
    CatalogTables.create(catalog);
    CatalogBatch rows = new CatalogBatch(catalog);
    rows.insert("snapshot", 0, Snapshots.text(Instant.now()), 0, 1, 0);
    rows.insert("snapshot_changes", 0, "created_schema:\"main\"", null, null, null);
    rows.insert("schema", 0, uuid, 0, null, "main", "main/", true);
    rows.insert("metadata", "version", "1.0", null, null);
    rows.insert("metadata", "created_by", "Waybill", null, null);
    rows.insert("metadata", "data_path", dataPath, null, null);
    rows.insert("metadata", "encrypted", "false", null, null);
    rows.run();
  }

  long newSnapshot() {
    return snapshot;
  }

  Instant time() {
    return time;
  }

  InlinedTables inlinedTables(long table) {
    return new InlinedTables(catalog, current, table);
  }

  /** Says what a change did to a table's rows. Compaction does nothing to them. */
  void note(LakeTableChange change, String kind, long table) {
    if (change.kind() == LakeTableChange.Kind.WRITE) {
      changes.add(kind + ":" + table);
    }
  }

  /** Has the extension's sessions read the lake's definitions again. */
  void changeSchema() {
    changesSchema = true;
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

  /**
   * Returns the table's id.
   *
   * @param planned what the change was planned on
   */
  long apply(LakeTableChange change, LakeMetadata planned) {
    LakeTable table = change.table();
    LakeTable before = change.before();
    long id = table.id();
    long partitioning = table.partitioning().id();
    if (table.isNew()) {
      if (before != null) {
        dropTable(before.id());
      }
      id = create(table, schema(table.name(), planned));
      partitioning = partition(id, table.partitioning());
    } else if (before != null && !before.equals(table)) {
      alter(before, table);
      if (!before.partitioning().equals(table.partitioning())) {
        rows.end("partition_info", "table_id", List.of(id), snapshot);
        partitioning = partition(id, table.partitioning());
      }
    }
    for (String word : change.kind().words) {
      changes.add(word + ":" + id);
    }
    files.apply(id, change, partitioning);
    return id;
  }

  /** One that another writer has just made may have another folder than was planned. */
  private LakeMetadata.Schema schema(TableName table, LakeMetadata planned) {
    LakeMetadata.Schema existing = current.schemaFor(table);
    if (existing.id() != LakeTable.NEW) {
      return existing;
    }
    LakeMetadata.Schema schema = planned.schemaFor(table);
    return newSchemas.computeIfAbsent(
        fold(schema.name()),
        key -> {
          long id = nextCatalogId++;
          changes.add("created_schema:" + CatalogDialect.name(schema.name()));
          rows.insert(
              "schema",
              id,
              schema.uuid(),
              snapshot,
              null,
              schema.name(),
              relative(schema.folder(), current.dataPath()),
              true);
          return new LakeMetadata.Schema(id, schema.uuid(), schema.name(), schema.folder(), false);
        });
  }

  static String relative(String path, String parent) {
    return path.startsWith(parent) ? path.substring(parent.length()) : path;
  }

  private static String spelled(LakeMetadata.Schema schema, TableName name) {
    return CatalogDialect.name(schema.name()) + "." + CatalogDialect.name(name.name());
  }

  private long create(LakeTable table, LakeMetadata.Schema schema) {
    long id = nextCatalogId++;
    String above = schema.folder();
    changesSchema = true;
    changes.add("created_table:" + spelled(schema, table.name()));
    rows.insert(
        "table",
        id,
        table.uuid(),
        snapshot,
        null,
        schema.id(),
        table.name().name(),
        relative(table.folder(), above),
        table.folder().startsWith(above));
    rows.insert("schema_versions", snapshot, head.schemaVersion() + 1, id);
    comment(id, table.comment());
    table.fields().forEach(field -> addColumn(id, field, null, Map.of()));
    if (!InlinedTables.canHold(table.fields(), current)) {
      stopInlining(id);
    }
    return id;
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
    if (!InlinedTables.canHold(table.fields(), current)) {
      stopInlining(table.id());
    } else {
      InlinedTables inlined = inlinedTables(table.id());
      if (!inlined.names().isEmpty()) {
        // The extension inserts by position into the newest of these.
        inlined.create(version, table.fields(), rows);
      }
    }
  }

  /** Drops a table or a view, if there is one of this name. */
  void drop(TableName name) {
    LakeTable table = current.table(name);
    LakeMetadata.StoredView view = current.view(name);
    if (table != null) {
      dropTable(table.id());
    } else if (view != null) {
      changesSchema = true;
      changes.add("dropped_view:" + view.id());
      rows.end("view", "view_id", List.of(view.id()), snapshot);
      rows.end("tag", "object_id", List.of(view.id()), snapshot);
    }
  }

  private void dropTable(long table) {
    changesSchema = true;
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

  void apply(LakeCommit.NewView added, LakeMetadata planned) {
    if (current.view(added.name()) != null) {
      drop(added.name());
    }
    LakeMetadata.Schema schema = schema(added.name(), planned);
    long id = nextCatalogId++;
    changesSchema = true;
    changes.add("created_view:" + spelled(schema, added.name()));
    View view = added.view();
    rows.insert(
        "view",
        id,
        LakeStore.newUuid(),
        snapshot,
        null,
        schema.id(),
        added.name().name(),
        "duckdb",
        view.query(),
        view.columns().stream()
            .map(column -> CatalogDialect.name(column.name()))
            .collect(joining(",")));
    comment(id, view.comment());
  }

  /** Writes it all, the snapshot's own row first: its key decides between racing writers. */
  long finish(LakeOptions options, boolean isPassing) {
    if (!changes.isEmpty()) {
      CatalogBatch first = new CatalogBatch(catalog);
      first.insert(
          "snapshot",
          snapshot,
          Snapshots.text(time),
          head.schemaVersion() + (changesSchema ? 1 : 0),
          nextCatalogId,
          files.nextId());
      first.insert(
          "snapshot_changes",
          snapshot,
          String.join(",", changes),
          options.author(),
          options.message(),
          isPassing ? PASSING : null);
      first.run();
    }
    rows.run();
    return snapshot();
  }
}
