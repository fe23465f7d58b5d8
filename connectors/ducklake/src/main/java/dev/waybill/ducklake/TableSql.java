package dev.waybill.ducklake;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.parquet.PageChecksums;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.Projection;
import dev.waybill.files.table.StoredField;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The query that reads a table: its files, less their deleted rows, and its inlined rows. */
final class TableSql {
  /** A row's data file; for an inlined row, -1 less the index of its table. */
  static final String FILE = "_ducklake_file";

  /** A row's position in its file; for an inlined row, its id. */
  static final String POSITION = "_ducklake_position";

  static final String ROW_ID = "_ducklake_internal_row_id";
  static final long ROW_ID_FIELD = 2147483540;

  private static final String SNAPSHOT = "_ducklake_internal_snapshot_id";

  /** What files must share for DuckDB to read them as one. */
  private record Group(List<StoredField> layout, @Nullable Long mapping, boolean hasDeletes) {}

  private record Local(TableData.DataFile file, Path path) {}

  private final TableData data;
  private final DataStore store;
  private final DuckDb duckDb;

  TableSql(TableData data, DataStore store, DuckDb duckDb) {
    this.data = data;
    this.store = store;
    this.duckDb = duckDb;
  }

  /** Selects the table's columns. */
  String rows() {
    return "SELECT %s FROM (%s)"
        .formatted(
            DuckDbSql.identifiers(data.table().fields().stream().map(Field::name).toList()),
            locatedRows());
  }

  /** Selects the table's columns, then {@link #FILE}, {@link #POSITION} and {@link #ROW_ID}. */
  String locatedRows() {
    List<String> paths = data.files().stream().map(TableData.DataFile::path).toList();
    List<Path> locals = store.local(paths);
    List<List<StoredField>> layouts = StoredField.read(locals, paths, duckDb);
    PageChecksums.verify(locals, paths, duckDb.context());
    Map<Group, List<Local>> groups = new LinkedHashMap<>();
    for (int i = 0; i < paths.size(); i++) {
      TableData.DataFile file = data.files().get(i);
      groups
          .computeIfAbsent(
              new Group(layouts.get(i), file.mapping(), file.hasDeletes()),
              group -> new ArrayList<>())
          .add(new Local(file, locals.get(i)));
    }
    List<String> parts = new ArrayList<>();
    groups.forEach(
        (group, files) ->
            parts.add(
                group.hasDeletes()
                    ? FileSql.afterDeletes(files(group, files))
                    : files(group, files)));
    for (int i = 0; i < data.inlined().size(); i++) {
      TableData.Inlined inlined = data.inlined().get(i);
      String rowId = "c" + inlined.fields().size();
      parts.add(
          select(inlined.fields(), null, List.of(), Integer.toString(-1 - i), rowId, rowId)
              + " FROM "
              + inlined.copy()
              + " AS stored");
    }
    if (parts.isEmpty()) {
      return select(List.of(), null, List.of(), "NULL", "NULL", "NULL") + " WHERE false";
    }
    return FileSql.union(parts);
  }

  private String files(Group group, List<Local> locals) {
    List<TableData.DataFile> files = locals.stream().map(Local::file).toList();
    List<StoredField> layout = group.layout();
    String id = perFile(files.stream().map(TableData.DataFile::id));
    String ownRowId = column(layout, ROW_ID);
    String rowId =
        ownRowId != null
            ? ownRowId
            : perFile(files.stream().map(file -> "CAST(%s AS BIGINT)".formatted(file.firstRowId())))
                + " + file_row_number";
    List<NameMapping> mapping =
        group.mapping() == null ? null : data.mappings().getOrDefault(group.mapping(), List.of());
    return select(layout, mapping, files, id, "file_row_number", rowId)
        + " FROM "
        + FileSql.parquet(locals.stream().map(Local::path).toList(), layout)
        + (group.hasDeletes()
            ? " ANTI JOIN (%s) AS deleted ON deleted.file = %s AND deleted.pos = file_row_number"
                .formatted(deleted(files, true), id)
            : "")
        + upToSnapshot(layout, data.snapshot());
  }

  private String select(
      List<StoredField> layout,
      @Nullable List<NameMapping> mapping,
      List<TableData.DataFile> files,
      String file,
      String position,
      String rowId) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", "");
    List<Field> fields = data.table().fields();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      NameMapping entry = NameMapping.entry(field, mapping);
      String value =
          entry != null && entry.fromPath()
              ? FileSql.perFile(
                  files.stream().map(each -> folderValue(each, entry, field)), field.type())
              : Projection.of(field.inFiles(mapping), i, layout, FileSql::column);
      select.add(value + " AS " + identifier(field.name()));
    }
    return select
        .add("CAST(%s AS BIGINT) AS %s".formatted(file, FILE))
        .add("CAST(%s AS BIGINT) AS %s".formatted(position, POSITION))
        .add("CAST(%s AS BIGINT) AS %s".formatted(rowId, ROW_ID))
        .toString();
  }

  private static String folderValue(TableData.DataFile file, NameMapping entry, Field field) {
    return NameMapping.folderValue(file.path(), entry.source(), field)
        .map(DuckDbSql::literal)
        .orElse("NULL");
  }

  /**
   * Selects the columns "file" and "pos" of the deleted rows of some files, of which there are
   * some.
   *
   * @param withInlined whether to add those that the catalog itself holds
   */
  String deleted(List<TableData.DataFile> files, boolean withInlined) {
    List<TableData.DataFile> having =
        files.stream().filter(file -> file.deletes() != null).toList();
    List<String> paths = new ArrayList<>();
    for (TableData.DataFile file : having) {
      TableData.DeleteFile deletes = requireNonNull(file.deletes());
      if (!deletes.format().equals("parquet")) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "table %s marks deleted rows in the format %s, which Waybill does not implement; rewrite its files in DuckDB with ducklake_rewrite_data_files"
                .formatted(data.table().name(), quote(deletes.format())));
      }
      paths.add(deletes.path());
    }
    List<Path> locals = store.local(paths);
    List<List<StoredField>> layouts = StoredField.read(locals, paths, duckDb);
    PageChecksums.verify(locals, paths, duckDb.context());
    Map<List<StoredField>, List<Local>> groups = new LinkedHashMap<>();
    for (int i = 0; i < having.size(); i++) {
      groups
          .computeIfAbsent(layouts.get(i), layout -> new ArrayList<>())
          .add(new Local(having.get(i), locals.get(i)));
    }
    List<String> parts =
        new ArrayList<>(
            List.of(
                "SELECT CAST(NULL AS BIGINT) AS file, CAST(NULL AS BIGINT) AS pos WHERE false"));
    groups.forEach(
        (layout, group) ->
            parts.add(
                "SELECT %s, %s"
                    .formatted(
                        perFile(group.stream().map(local -> local.file().id())),
                        positions(
                            group.stream().map(Local::path).toList(), layout, data.snapshot()))));
    if (withInlined && data.inlinedDeletes() != null) {
      parts.add("FROM " + data.inlinedDeletes());
    }
    return FileSql.union(parts);
  }

  /**
   * The end of a query, from its last column on, for the positions in delete files of one layout.
   */
  static String positions(List<Path> files, List<StoredField> layout, long snapshot) {
    return "%s FROM %s%s"
        .formatted(
            requireNonNull(column(layout, "pos")),
            FileSql.parquet(files, layout),
            upToSnapshot(layout, snapshot));
  }

  /** Compaction writes files that span snapshots, and says in each row which it came with. */
  private static String upToSnapshot(List<StoredField> layout, long snapshot) {
    String column = column(layout, SNAPSHOT);
    return column == null ? "" : " WHERE %s <= %s".formatted(column, snapshot);
  }

  private static @Nullable String column(List<StoredField> layout, String name) {
    int index = layout.stream().map(StoredField::name).toList().indexOf(name);
    return index < 0 ? null : FileSql.column(index);
  }

  private static String perFile(Stream<?> values) {
    return FileSql.perFile(values, DataType.BIGINT);
  }
}
