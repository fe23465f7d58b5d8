package dev.waybill.ducklake;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.engine.duckdb.DuckDbSql.enclose;
import static dev.waybill.engine.duckdb.DuckDbSql.identifier;
import static dev.waybill.engine.duckdb.DuckDbSql.literal;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadException;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.SqlConnection;
import dev.waybill.engine.output.OutputOptions;
import dev.waybill.engine.output.ParquetEncoding;
import dev.waybill.engine.output.Part;
import dev.waybill.engine.output.PartsStage;
import dev.waybill.engine.output.StoredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB write a table's Parquet files, with the field ids and statistics that a lake needs.
 */
final class FileWriter {
  private static final long DEFAULT_FILE_SIZE = 512L << 20;
  private static final long SMALLEST_FILE_SIZE = 64 << 10;
  private static final String KEY = "_ducklake_key";

  private final LakeTable table;
  private final ParquetEncoding encoding;
  private final Workspace workspace;
  private final DuckDb duckDb;
  private final List<Partitioning.Key> keys;
  private final List<Path> staged = new ArrayList<>();

  /**
   * @param options what the user asked for, which goes before the lake's own settings
   */
  FileWriter(
      LakeTable table,
      Contents contents,
      OutputOptions options,
      Workspace workspace,
      DuckDb duckDb) {
    this.table = table;
    this.workspace = workspace;
    this.duckDb = duckDb;
    keys =
        table.partitioning().isWritable(table.fields()) ? table.partitioning().keys() : List.of();
    String codec = requireNonNullElse(contents.setting("parquet_compression", table), "snappy");
    String size = requireNonNullElse(contents.setting("target_file_size", table), "");
    encoding =
        new ParquetEncoding(
            new OutputOptions(
                List.of(),
                requireNonNullElse(
                    options.compression(),
                    fold(codec).replace("uncompressed", "none").replace("_raw", "")),
                requireNonNullElse(
                    options.fileSize(),
                    size.matches("\\d{1,18}")
                        ? Math.max(SMALLEST_FILE_SIZE, Long.parseLong(size))
                        : DEFAULT_FILE_SIZE)));
  }

  /** A table as the engine's own part writer sees it, which is enough to name folders. */
  static StoredTable partitionedAs(LakeTable table) {
    List<Partitioning.Key> keys =
        table.partitioning().isWritable(table.fields()) ? table.partitioning().keys() : List.of();
    return new StoredTable(
        List.of(), null, keys.stream().map(key -> key.label(table.fields())).toList(), true);
  }

  private FileWriter(FileWriter other) {
    table = other.table;
    encoding = other.encoding;
    workspace = other.workspace;
    duckDb = other.duckDb;
    keys = other.keys;
  }

  /** The same writer, with no files yet. */
  FileWriter another() {
    return new FileWriter(this);
  }

  Workspace workspace() {
    return workspace;
  }

  /**
   * Takes a file that an earlier writer made, and leaves it where it is in case the commit fails.
   *
   * @param file with the folders of its partition as its path
   */
  NewFile adopt(Path kept, NewFile file) throws IOException {
    Path link = workspace.newName();
    try {
      Files.createLink(link, kept);
    } catch (IOException | UnsupportedOperationException e) {
      Files.copy(kept, link);
    }
    staged.add(link);
    return file.at(workspace.place(link, table.folder() + file.path(), ""));
  }

  /** The data files written so far, where they wait. */
  List<Path> staged() {
    return staged;
  }

  /**
   * Writes a query that has the table's columns by their names.
   *
   * @param keepsRowIds whether it also has {@link TableSql#ROW_ID}, as updated rows do
   */
  List<NewFile> write(String query, boolean keepsRowIds) {
    StringJoiner select = new StringJoiner(", ");
    StringJoiner ids = new StringJoiner(", ", "{", "}");
    for (Field field : table.fields()) {
      select.add(guarded(field) + " AS " + identifier(field.name()));
      ids.add(fieldIds(field));
    }
    if (keepsRowIds) {
      select.add(TableSql.ROW_ID);
      ids.add(TableSql.ROW_ID + ": " + TableSql.ROW_ID_FIELD);
    }
    StringJoiner partitionBy = new StringJoiner(", ", ", PARTITION_BY (", ")").setEmptyValue("");
    for (int i = 0; i < keys.size(); i++) {
      select.add("CAST(%s AS VARCHAR) AS %s%s".formatted(keys.get(i).sql(table.fields()), KEY, i));
      partitionBy.add(KEY + i);
    }
    Map<String, Field> leaves = new HashMap<>();
    table.fields().forEach(field -> addLeaves("", field, leaves));
    List<NewFile> files = new ArrayList<>();
    copy(
        "SELECT %s FROM %s".formatted(select, enclose(query)),
        "%s, FIELD_IDS %s, FILE_EXTENSION 'part'%s"
            .formatted(encoding.sizeOptions(duckDb.context()), ids, partitionBy),
        row -> {
          if (row.getLong(2) > 0) {
            files.add(dataFile(row, leaves));
          }
        });
    return files;
  }

  /** Writes the positions, which a query has as {@code pos}, of a file's deleted rows. */
  NewFile writeDeletes(TableData.DataFile file, String positions) {
    List<NewFile> files = new ArrayList<>();
    copy(
        "SELECT %s AS file_path, pos FROM (%s) ORDER BY pos"
            .formatted(literal(file.path()), positions),
        "FIELD_IDS {file_path: 2147483646, pos: 2147483645}",
        row ->
            files.add(
                new NewFile(
                    workspace.place(Path.of(row.getString(1)), table.folder(), "-delete"),
                    row.getLong(2),
                    row.getLong(3),
                    row.getLong(4),
                    Map.of(),
                    List.of(),
                    List.of())));
    return files.get(0);
  }

  private void copy(String query, String options, SqlConnection.RowConsumer written) {
    String path = workspace.newName().toString();
    try {
      duckDb.forEach(
          "COPY %s TO %s (%s, RETURN_STATS, %s)"
              .formatted(enclose(query), literal(path), encoding.formatOptions(), options),
          written);
    } catch (LoadException e) {
      throw PartsStage.explain(e, path, table.folder());
    }
  }

  /** Rows that come from the table itself have passed no rule of the load. */
  private String guarded(Field field) {
    String name = identifier(field.name());
    String held = LakeTypes.heldByParquet(name, field.type());
    return held == null
        ? name
        : "CASE WHEN %s THEN %s ELSE error(%s) END"
            .formatted(
                held,
                name,
                literal(
                    "column %s of table %s has a value that Parquet would change; load the table anew under another name"
                        .formatted(quote(field.name()), table.name())));
  }

  private static String fieldIds(Field field) {
    return literal(field.name())
        + ": "
        + (field.children().isEmpty()
            ? Long.toString(field.id())
            : field.children().stream()
                .map(FileWriter::fieldIds)
                .collect(joining(", ", "{__duckdb_field_id: " + field.id() + ", ", "}")));
  }

  private static void addLeaves(String above, Field field, Map<String, Field> leaves) {
    String path = above + identifier(field.name());
    if (field.children().isEmpty()) {
      leaves.put(path, field);
    }
    field.children().forEach(child -> addLeaves(path + ".", child, leaves));
  }

  private NewFile dataFile(ResultSet row, Map<String, Field> leaves) throws SQLException {
    Map<Long, ColumnStats> stats = new TreeMap<>();
    ((Map<?, ?>) row.getObject(5))
        .forEach(
            (path, stated) -> {
              Field leaf = leaves.get(String.valueOf(path));
              if (leaf != null
                  && leaf.type().kind() != TypeKind.VARIANT
                  && leaf.type().kind() != TypeKind.GEOMETRY) {
                stats.put(leaf.id(), stats(leaf.type(), (Map<?, ?>) stated));
              }
            });
    List<@Nullable String> partition = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      partition.add((String) ((Map<?, ?>) row.getObject(6)).get(KEY + i));
    }
    Path file = Path.of(row.getString(1));
    staged.add(file);
    String folders =
        new Part(file, partition)
            .folders(partitionedAs(table)).stream().map(folder -> folder + "/").collect(joining());
    return new NewFile(
        workspace.place(file, table.folder() + folders, ""),
        row.getLong(2),
        row.getLong(3),
        row.getLong(4),
        stats,
        partition,
        List.of());
  }

  private static ColumnStats stats(DataType type, Map<?, ?> stated) {
    return ColumnStats.of(
        type,
        number(stated.get("column_size_bytes")),
        number(stated.get("num_values")),
        number(stated.get("null_count")),
        (String) stated.get("min"),
        (String) stated.get("max"),
        stated.containsKey("has_nan") ? (Boolean) "true".equals(stated.get("has_nan")) : null);
  }

  private static @Nullable Long number(@Nullable Object text) {
    return text == null ? null : Long.valueOf(text.toString());
  }
}
