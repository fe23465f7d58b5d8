package dev.waybill.files.output;

import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadException;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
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
 * Has DuckDB write the Parquet files of a lake's table, with field ids, and describes each. It
 * knows nothing of where they go, or of the lake's format.
 */
public final class DataFileWriter {
  private static final long DEFAULT_FILE_SIZE = 512L << 20;
  private static final long SMALLEST_FILE_SIZE = 64 << 10;
  private static final String KEY = "_waybill_key";

  /**
   * A file that was written.
   *
   * @param stats by the id of each field that holds plain values
   * @param partition its value of each key, as text
   */
  public record Written(
      Path file,
      long rows,
      long bytes,
      long footerBytes,
      Map<Long, ColumnStats> stats,
      List<@Nullable String> partition) {}

  private final ParquetEncoding encoding;
  private final DuckDb duckDb;
  private final String destination;

  /**
   * Takes the user's options before the table's settings.
   *
   * @param codec the table's compression, by Parquet's name for it
   * @param fileSize the table's bytes in one file, if it states them
   * @param destination where the files will go, for messages
   */
  public DataFileWriter(
      OutputOptions options,
      String codec,
      @Nullable String fileSize,
      String destination,
      DuckDb duckDb) {
    this.duckDb = duckDb;
    this.destination = destination;
    encoding =
        new ParquetEncoding(
            new OutputOptions(
                List.of(),
                requireNonNullElse(
                    options.compression(),
                    fold(codec).replace("uncompressed", "none").replace("_raw", "")),
                requireNonNullElse(
                    options.fileSize(),
                    fileSize != null && fileSize.matches("\\d{1,18}")
                        ? Math.max(SMALLEST_FILE_SIZE, Long.parseLong(fileSize))
                        : DEFAULT_FILE_SIZE)));
  }

  /**
   * Writes a query, which has exactly these columns, each with its id, and returns the files that
   * have rows.
   *
   * @param keys SQL over the columns; rows that differ in one go to different files
   * @param folder an unused name in an existing folder
   */
  public List<Written> write(
      String query, List<TableField> columns, List<String> keys, Path folder) {
    StringJoiner select = new StringJoiner(", ").add("*");
    StringJoiner partitionBy = new StringJoiner(", ", ", PARTITION_BY (", ")").setEmptyValue("");
    for (int i = 0; i < keys.size(); i++) {
      select.add("CAST(%s AS VARCHAR) AS %s%s".formatted(keys.get(i), KEY, i));
      partitionBy.add(KEY + i);
    }
    Map<String, TableField> leaves = new HashMap<>();
    columns.forEach(column -> addLeaves("", column, leaves));
    return copy(
            "SELECT %s FROM %s".formatted(select, enclose(query)),
            columns,
            ", %s, FILE_EXTENSION 'part'%s"
                .formatted(encoding.sizeOptions(duckDb.context()), partitionBy),
            folder,
            row -> describe(row, leaves, keys.size()))
        .stream()
        .filter(file -> file.rows() > 0)
        .toList();
  }

  /** Writes a query as one file, without statistics. */
  public Written writeOne(String query, List<TableField> columns, Path file) {
    return copy(query, columns, "", file, row -> describe(row, Map.of(), 0)).get(0);
  }

  private List<Written> copy(
      String query,
      List<TableField> columns,
      String options,
      Path path,
      SqlConnection.RowReader<Written> reader) {
    try {
      return duckDb.query(
          "COPY %s TO %s (%s, RETURN_STATS, FIELD_IDS {%s}%s)"
              .formatted(
                  enclose(query),
                  literal(path.toString()),
                  encoding.formatOptions(),
                  ids(columns),
                  options),
          reader);
    } catch (LoadException e) {
      throw PartsStage.explain(e, path.toString(), destination);
    }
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

  private static Written describe(ResultSet row, Map<String, TableField> leaves, int keys)
      throws SQLException {
    Map<Long, ColumnStats> stats = new TreeMap<>();
    ((Map<?, ?>) row.getObject(5))
        .forEach(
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
    return new Written(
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

  /** The rows in written files, by their footers. */
  public static long count(List<Path> files, DuckDb duckDb) {
    return files.isEmpty()
        ? 0
        : duckDb.queryLong(
            "SELECT sum(num_rows) FROM parquet_file_metadata(%s)".formatted(FileSql.list(files)));
  }

  /** What follows FROM in a query of these columns in written files. */
  public static String rows(List<Path> files, List<Column> columns) {
    String from =
        files.isEmpty()
            ? " WHERE false"
            : " FROM read_parquet(%s, hive_partitioning = false)".formatted(FileSql.list(files));
    return columns.stream()
        .map(
            column ->
                "CAST(%s AS %s) AS %s"
                    .formatted(
                        files.isEmpty() ? "NULL" : identifier(column.name()),
                        DuckDbSql.type(column.type()),
                        identifier(column.name())))
        .collect(joining(", ", "(SELECT ", from + ")"));
  }
}
