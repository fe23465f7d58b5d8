package dev.waybill.ducklake.metadata;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.api.type.UniqueNames.fold;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.source.TableSelection;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.files.io.FilePaths;
import dev.waybill.sql.analysis.SqlText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a lake holds at one snapshot: its settings, schemas, tables and views. */
public final class LakeMetadata {
  public static final String DEFAULT_SCHEMA = "main";

  /** A snapshot's number and counters. */
  public record Head(
      long id, long schemaVersion, long nextCatalogId, long nextFileId, Instant time) {
    /** That of a new lake. */
    static final Head FIRST = new Head(0, 0, 1, 0, Instant.EPOCH);

    public static Head read(CatalogTransaction catalog, @Nullable Long id) {
      return catalog
          .query(
              row ->
                  new Head(
                      row.getLong(1),
                      row.getLong(2),
                      row.getLong(3),
                      row.getLong(4),
                      Snapshots.instant(row.getString(5))),
              "SELECT snapshot_id, schema_version, next_catalog_id, next_file_id, CAST(snapshot_time AS VARCHAR) FROM ducklake_snapshot WHERE snapshot_id = "
                  + (id == null ? "(SELECT max(snapshot_id) FROM ducklake_snapshot)" : id))
          .get(0);
    }
  }

  /**
   * A schema, with the folder of its tables.
   *
   * @param nested whether it is inside another, as version 1.1 allows
   */
  public record Schema(long id, String uuid, String name, String folder, boolean nested) {}

  /**
   * A view.
   *
   * @param sql the query, as the catalog has it
   */
  public record StoredView(
      long id, TableName name, String sql, List<String> aliases, @Nullable String comment) {}

  private final Head head;
  private final String dataPath;
  private final Map<String, String> settings;
  private final Map<String, Schema> schemas = new ConcurrentHashMap<>();
  private final Map<TableName, LakeTable> tables = new LinkedHashMap<>();
  private final Map<TableName, StoredView> views = new LinkedHashMap<>();

  private LakeMetadata(Head head, String dataPath, Map<String, String> settings) {
    this.head = head;
    this.dataPath = dataPath;
    this.settings = settings;
  }

  /**
   * The latest snapshot to plan a change on, or else a lake that the first commit will create.
   *
   * @param further reads more from the same state of an existing lake
   */
  public static LakeMetadata toWrite(
      CatalogAddress address,
      LakeStore store,
      LakeOptions options,
      LoadContext context,
      BiConsumer<CatalogTransaction, LakeMetadata> further) {
    LakeMetadata found =
        address.readIfPresent(
            catalog -> {
              LakeMetadata metadata = readToChange(catalog, address, context);
              further.accept(catalog, metadata);
              return metadata;
            });
    if (found != null) {
      store.requireSame(options.dataPath(), found.dataPath(), address);
      return found;
    }
    String dataPath = options.dataPath() != null ? options.dataPath() : address.defaultDataPath();
    if (dataPath == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          address + " holds no lake yet; say where a new one keeps its files with --data-path");
    }
    return empty(FilePaths.asFolder(store.io().adopt(dataPath)));
  }

  static LakeMetadata readToChange(
      CatalogTransaction catalog, CatalogAddress address, LoadContext context) {
    LakeMetadata metadata = read(catalog, address, null, context);
    RelativeDataPath.requireRightFolder(metadata.dataPath, catalog, address);
    return metadata;
  }

  private static LakeMetadata empty(String dataPath) {
    LakeMetadata metadata = new LakeMetadata(Head.FIRST, dataPath, Map.of());
    metadata.schemas.put(
        DEFAULT_SCHEMA,
        new Schema(
            0,
            UUID.randomUUID().toString(),
            DEFAULT_SCHEMA,
            dataPath + DEFAULT_SCHEMA + "/",
            false));
    return metadata;
  }

  /** The lake's settings, by key, and by key, scope and id. Refuses a lake that cannot be used. */
  public static Map<String, String> settings(CatalogTransaction catalog, CatalogAddress address) {
    Map<String, String> settings = new HashMap<>();
    // Old versions lack the scope.
    catalog.forEach(
        row ->
            settings.put(
                row.getMetaData().getColumnCount() < 4 || row.getString(3) == null
                    ? row.getString(1)
                    : row.getString(1) + " " + row.getString(3) + " " + row.getLong(4),
                row.getString(2)),
        "SELECT * FROM ducklake_metadata");
    String version = settings.getOrDefault("version", "");
    if (!version.equals("1.0") && !version.equals("1.1")) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s has DuckLake version %s, and Waybill knows 1.0 and 1.1; %s"
              .formatted(
                  address,
                  quote(version),
                  version.startsWith("0.") || version.contains("dev")
                      ? "migrate it by attaching it in DuckDB with AUTOMATIC_MIGRATION true"
                      : "upgrade Waybill"));
    }
    if ("true".equals(settings.get("encrypted"))) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          address
              + " is encrypted, which Waybill does not implement; use DuckDB's ducklake extension");
    }
    return settings;
  }

  /**
   * Reads the lake at one snapshot.
   *
   * @param at a snapshot's number or a time; null for the latest
   */
  public static LakeMetadata read(
      CatalogTransaction catalog,
      CatalogAddress address,
      @Nullable String at,
      LoadContext context) {
    Map<String, String> settings = settings(catalog, address);
    Head head =
        Head.read(catalog, at == null ? null : Snapshots.find(at, catalog, address, context));
    LakeMetadata metadata =
        new LakeMetadata(
            head, FilePaths.asFolder(settings.getOrDefault("data_path", "")), settings);
    metadata.readObjects(catalog);
    return metadata;
  }

  private void readObjects(CatalogTransaction catalog) {
    String visible = " WHERE " + CatalogTransaction.visibleAt(head.id());
    Map<Long, Schema> byId = new HashMap<>();
    catalog.forEach(
        row -> {
          Long parentId = CatalogTransaction.optionalLong(row, 6);
          Schema parent = parentId == null ? null : byId.get(parentId);
          Schema schema =
              new Schema(
                  row.getLong(1),
                  row.getString(2),
                  (parent == null ? "" : parent.name() + ".") + row.getString(3),
                  FilePaths.asFolder(path(dataPath, row, 4)),
                  parentId != null);
          byId.put(schema.id(), schema);
          schemas.put(fold(schema.name()), schema);
        },
        "SELECT schema_id, schema_uuid, schema_name, path, path_is_relative, %s FROM ducklake_schema%s ORDER BY schema_id"
            .formatted(isVersionOneZero() ? "NULL" : "parent_schema_id", visible));
    Map<Long, String> comments = new HashMap<>();
    catalog.forEach(
        row -> comments.put(row.getLong(1), row.getString(2)),
        "SELECT object_id, value FROM ducklake_tag" + visible + " AND key = 'comment'");
    Map<Long, Partitioning> partitionings = Partitioning.read(catalog, head.id());
    Map<Long, List<LakeField>> fields = LakeField.read(catalog, head.id(), null);
    catalog.forEach(
        row -> {
          long id = row.getLong(1);
          Schema schema = requireNonNull(byId.get(row.getLong(2)));
          TableName name = new TableName(schema.name(), row.getString(3));
          tables.put(
              key(name),
              new LakeTable(
                  id,
                  row.getString(4),
                  name,
                  FilePaths.asFolder(path(schema.folder(), row, 5)),
                  fields.getOrDefault(id, List.of()),
                  comments.get(id),
                  partitionings.getOrDefault(id, Partitioning.NONE)));
        },
        "SELECT table_id, schema_id, table_name, table_uuid, path, path_is_relative FROM ducklake_table"
            + visible
            + " ORDER BY schema_id, table_name");
    catalog.forEach(
        row -> {
          TableName name =
              new TableName(requireNonNull(byId.get(row.getLong(2))).name(), row.getString(3));
          List<String> aliases = SqlText.nameList(requireNonNullElse(row.getString(5), ""));
          views.put(
              key(name),
              new StoredView(
                  row.getLong(1), name, row.getString(4), aliases, comments.get(row.getLong(1))));
        },
        "SELECT view_id, schema_id, view_name, sql, column_aliases FROM ducklake_view"
            + visible
            + " ORDER BY view_id");
  }

  /** Resolves a row's path, which is followed by whether it is relative. */
  public static String path(String parent, ResultSet row, int column) throws SQLException {
    String path = requireNonNullElse(row.getString(column), "");
    return path.isEmpty() || row.getBoolean(column + 1) ? parent + path : path;
  }

  public static TableName key(TableName name) {
    return new TableName(
        fold(requireNonNullElse(name.schema(), DEFAULT_SCHEMA)), fold(name.name()));
  }

  public Head head() {
    return head;
  }

  public String dataPath() {
    return dataPath;
  }

  /** The uuid of the oldest schema, which stands for the lake. */
  public String uuid() {
    return schemas.values().stream()
        .filter(schema -> schema.id() != LakeTable.NEW)
        .min(Comparator.comparingLong(Schema::id))
        .orElseThrow()
        .uuid();
  }

  public boolean isNew() {
    return settings.isEmpty();
  }

  boolean requiresMessage() {
    return "true".equals(settings.get("require_commit_message"));
  }

  /** The id of the table or view of a name. */
  public Optional<Long> idOf(TableName name) {
    return Optional.ofNullable(table(name))
        .map(LakeTable::id)
        .or(() -> Optional.ofNullable(view(name)).map(StoredView::id));
  }

  public boolean isVersionOneZero() {
    return settings.getOrDefault("version", "1.0").equals("1.0");
  }

  /** A setting of the whole lake. */
  public @Nullable String setting(String key) {
    return settings.get(key);
  }

  /** A setting, from the narrowest scope that has it. */
  public @Nullable String setting(String key, LakeTable table) {
    return Stream.of(
            key + " table " + table.id(), key + " schema " + schemaFor(table.name()).id(), key)
        .map(settings::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  public List<LakeTable> tables() {
    return List.copyOf(tables.values());
  }

  /** Those that match patterns as {@code --from-table} takes them; with none, all. */
  public List<LakeTable> tables(List<String> patterns, Location lake) {
    if (patterns.isEmpty()) {
      return tables();
    }
    return new TableSelection(patterns, List.of(), null, null)
        .choose(tables().stream().map(LakeTable::name).toList(), DEFAULT_SCHEMA, lake).stream()
            .map(name -> requireNonNull(table(name)))
            .toList();
  }

  /** The names of the tables, and then of the views. */
  public List<TableName> names() {
    return Stream.concat(
            tables().stream().map(LakeTable::name), views().stream().map(StoredView::name))
        .toList();
  }

  public List<StoredView> views() {
    return List.copyOf(views.values());
  }

  public @Nullable LakeTable table(TableName name) {
    return tables.get(key(name));
  }

  public @Nullable StoredView view(TableName name) {
    return views.get(key(name));
  }

  /** The schema of a table or view. A missing one is planned, with the id {@link LakeTable#NEW}. */
  public Schema schemaFor(TableName table) {
    String name = requireNonNullElse(table.schema(), DEFAULT_SCHEMA);
    Schema schema =
        schemas.computeIfAbsent(
            fold(name),
            key -> {
              String uuid = LakeStore.newUuid();
              return new Schema(
                  LakeTable.NEW, uuid, name, dataPath + folderName(name, uuid), false);
            });
    if (schema.nested()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "table %s is in a nested schema, which Waybill does not implement; choose a table of another schema"
              .formatted(table));
    }
    return schema;
  }

  /** Plans a new table. */
  public LakeTable newTable(
      TableName name, List<LakeField> fields, @Nullable String comment, Partitioning partitioning) {
    if (view(name) != null) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s is a view in the lake, not a table; name another with --table".formatted(name));
    }
    Schema schema = schemaFor(name);
    String uuid = LakeStore.newUuid();
    return new LakeTable(
        LakeTable.NEW,
        uuid,
        new TableName(schema.name(), name.name()),
        schema.folder() + folderName(name.name(), uuid),
        fields,
        comment,
        partitioning);
  }

  private static String folderName(String name, String uuid) {
    return (name.matches("[A-Za-z0-9_-]{1,200}") ? name : uuid) + "/";
  }
}
