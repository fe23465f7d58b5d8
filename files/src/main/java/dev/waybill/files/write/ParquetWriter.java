package dev.waybill.files.write;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB write a query as Parquet files, and describes each. It knows nothing of where they go.
 */
public final class ParquetWriter {

  private static final String KEY = "_waybill_key";

  private final ParquetOptions options;
  private final String destination;
  private final DuckDb duckDb;

  /**
   * @param destination where the files will go, for messages
   */
  public ParquetWriter(ParquetOptions options, String destination, DuckDb duckDb) {
    this.options = options;
    this.destination = destination;
    this.duckDb = duckDb;
  }

  /**
   * Writes as many files as the keys and the file size call for, and returns those that have rows.
   * Their names end in {@code .part}, so that no reader takes them for data.
   *
   * @param path an unused name in an existing folder, for the file or a folder of the files
   */
  public List<WrittenFile> write(String query, ParquetLayout layout, Path path) {
    List<String> keys = new ArrayList<>();
    StringJoiner select = new StringJoiner(", ").add(storedColumns(layout));
    for (String key : layout.keys()) {
      keys.add(KEY + keys.size());
      select.add(key + " AS " + keys.get(keys.size() - 1));
    }
    StringJoiner division = new StringJoiner(", ").add(options.sizeOptions(duckDb.context()));
    if (!keys.isEmpty()) {
      division.add("PARTITION_BY (" + String.join(", ", keys) + ")");
    }
    boolean several = !keys.isEmpty() || options.fileSize() != null;
    division.add(several ? "FILE_EXTENSION 'part'" : "USE_TMP_FILE false");
    return copy(select.toString(), query, layout, division.toString(), keys.size(), path).stream()
        .filter(file -> file.rows() > 0)
        .sorted(Comparator.comparing(WrittenFile::file, Disk.NUMBERED_ORDER))
        .toList();
  }

  /** Writes one file, even of no rows, whatever the keys and the file size. */
  public WrittenFile writeOne(String query, ParquetLayout layout, Path file) {
    String size = new ParquetOptions(options.codec(), null).sizeOptions(duckDb.context());
    return copy(storedColumns(layout), query, layout, size + ", USE_TMP_FILE false", 0, file)
        .get(0);
  }

  private static String storedColumns(ParquetLayout layout) {
    return layout.omitted().isEmpty()
        ? "*"
        : "* EXCLUDE (" + DuckDbSql.identifiers(layout.omitted()) + ")";
  }

  private List<WrittenFile> copy(
      String select, String query, ParquetLayout layout, String division, int keys, Path path) {
    StringJoiner all = new StringJoiner(", ").add(options.formatOptions()).add(division);
    // DuckDB takes longer to describe a small file's columns than to write them.
    boolean onlyNames = keys > 0 && layout.fields().isEmpty();
    all.add(onlyNames ? "RETURN_FILES" : "RETURN_STATS");
    if (!layout.fields().isEmpty()) {
      all.add("FIELD_IDS {" + ids(layout.fields()) + "}");
    }
    StringJoiner footer = new StringJoiner(", ", "KV_METADATA {", "}");
    layout.footer().forEach((key, value) -> footer.add(literal(key) + ": " + literal(value)));
    if (!layout.footer().isEmpty()) {
      all.add(footer.toString());
    }
    Map<String, TableField> leaves = new HashMap<>();
    layout.fields().forEach(column -> addLeaves("", column, leaves));
    String sql =
        "COPY (SELECT %s FROM %s) TO %s (%s)"
            .formatted(select, enclose(query), literal(path.toString()), all);
    try {
      return onlyNames
          ? describe(duckDb.query(sql, Listed::of).get(0), keys)
          : duckDb.query(sql, row -> describe(row, leaves, keys));
    } catch (LoadException e) {
      throw CopyFailures.explain(e, path.toString(), destination);
    }
  }

  private record Listed(long rows, List<Path> files) {
    static Listed of(ResultSet row) throws SQLException {
      return new Listed(
          row.getLong(1),
          Arrays.stream((Object[]) row.getArray(2).getArray())
              .map(name -> Path.of(name.toString()))
              .toList());
    }
  }

  /** Describes partitions' files by their footers and their folders' names. */
  private List<WrittenFile> describe(Listed listed, int keys) {
    List<WrittenFile> files =
        listed.files().isEmpty()
            ? List.of()
            : duckDb.query(
                "SELECT file_name, num_rows, file_size_bytes, footer_size FROM parquet_file_metadata(%s)"
                    .formatted(DuckDbSql.fileList(listed.files())),
                row -> {
                  Path file = Path.of(row.getString(1));
                  return new WrittenFile(
                      file,
                      row.getLong(2),
                      row.getLong(3),
                      row.getLong(4),
                      Map.of(),
                      FolderNames.partitionValues(Disk.parent(file), keys));
                });
    long counted = files.stream().mapToLong(WrittenFile::rows).sum();
    if (counted != listed.rows()) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "%s were written for %s, but their files hold %s, so nothing was loaded"
              .formatted(Texts.count(listed.rows(), "row"), destination, counted));
    }
    return files;
  }

  private static String ids(List<TableField> fields) {
    return fields.stream()
        .map(
            field ->
                literal(field.name())
                    + ": "
                    + (field.children().isEmpty()
                        ? requireNonNull(field.id()).toString()
                        : "{__duckdb_field_id: %s, %s}"
                            .formatted(field.id(), ids(field.children()))))
        .collect(joining(", "));
  }

  private static void addLeaves(String above, TableField field, Map<String, TableField> leaves) {
    String path = above + identifier(field.name());
    TypeKind kind = field.type().kind();
    if (field.children().isEmpty() && kind != TypeKind.VARIANT && kind != TypeKind.GEOMETRY) {
      leaves.put(path, field);
    }
    field.children().forEach(member -> addLeaves(path + ".", member, leaves));
  }

  private static WrittenFile describe(ResultSet row, Map<String, TableField> leaves, int keys)
      throws SQLException {
    Map<Long, ColumnStats> stats = new TreeMap<>();
    Map<?, ?> columns = leaves.isEmpty() ? Map.of() : (Map<?, ?>) row.getObject(5);
    columns.forEach(
        (path, stated) -> {
          TableField leaf = leaves.get(String.valueOf(path));
          if (leaf != null) {
            stats.put(requireNonNull(leaf.id()), stats(leaf.type(), (Map<?, ?>) stated));
          }
        });
    List<@Nullable String> partition = new ArrayList<>();
    for (int i = 0; i < keys; i++) {
      partition.add((String) ((Map<?, ?>) row.getObject(6)).get(KEY + i));
    }
    return new WrittenFile(
        Path.of(row.getString(1)),
        row.getLong(2),
        row.getLong(3),
        row.getLong(4),
        stats,
        partition);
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
