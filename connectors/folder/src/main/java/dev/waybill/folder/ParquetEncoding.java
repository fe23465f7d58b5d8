package dev.waybill.folder;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.source.Origins;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.commit.TableFooter;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetTypes;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Parquet files whose partition columns are in the names of their folders, as Hive has them. */
record ParquetEncoding(ParquetOptions options) implements Encoding, Serializable {
  @Override
  public DataType storable(DataType type) {
    return ParquetTypes.storable(type);
  }

  @Override
  public @Nullable String notice(Column column) {
    return ParquetTypes.notice(column);
  }

  @Override
  public List<WrittenFile> write(
      String query, StoredTable table, Path path, String destination, DuckDb connection) {
    List<WrittenFile> files =
        new ParquetWriter(options, destination, connection).write(query, layout(table), path);
    return files.isEmpty()
        ? List.of(
            writeNoRows(
                table,
                path.resolveSibling(Disk.name(path) + ".empty.part"),
                destination,
                connection))
        : files;
  }

  /** Writes one file with the table's columns and no rows. */
  WrittenFile writeNoRows(StoredTable table, Path file, String destination, DuckDb connection) {
    String query =
        table.columns().stream()
            .map(PartsStage::nullFor)
            .collect(joining(", ", "SELECT ", " LIMIT 0"));
    WrittenFile written =
        new ParquetWriter(options, destination, connection).writeOne(query, layout(table), file);
    // In the partition of NULLs, as readers want all files of a table equally deep.
    return new WrittenFile(
        file,
        0,
        written.bytes(),
        written.footerBytes(),
        Map.of(),
        Arrays.asList(new String[table.partitionBy().size()]));
  }

  private static ParquetLayout layout(StoredTable table) {
    return new ParquetLayout(
        List.of(),
        table.partitionBy().stream().map(DuckDbSql::identifier).toList(),
        table.partitionsInFiles() ? List.of() : table.partitionBy(),
        Map.of(TableFooter.KEY, new TableFooter(table.columns(), table.comment()).text()));
  }

  @Override
  public long count(List<Part> parts, DuckDb connection) {
    return connection.queryLong(
        "SELECT sum(num_rows) FROM parquet_file_metadata(%s)".formatted(list(paths(parts))));
  }

  @Nullable Long fileSize() {
    return options.fileSize();
  }

  @Override
  public String read(List<Part> parts, StoredTable table) {
    return read(paths(parts), parts, table);
  }

  /** As {@link #read(List, StoredTable)}, of parts that have moved to these paths or URLs. */
  String read(List<String> files, List<Part> parts, StoredTable table) {
    return select(
        "read_parquet(%s, hive_partitioning = false)".formatted(list(files)),
        "CAST(file_index AS BIGINT)",
        parts,
        table);
  }

  /** The table's columns, from a query of those in the parts' files and of their origins. */
  String withPartitions(String query, List<Part> parts, StoredTable table) {
    return select(
        DuckDbSql.enclose(query),
        "(%s >> %s)".formatted(SqlScan.ORIGIN, Origins.NUMBER_BITS),
        parts,
        table);
  }

  /** Partition values come from the parts: DuckDB would also heed folders above the target. */
  private static String select(String from, String fileIndex, List<Part> parts, StoredTable table) {
    StringJoiner selected = new StringJoiner(", ");
    // Numbered, so that none hides DuckDB's own file_index.
    List<String> inFiles = new ArrayList<>();
    for (Column column : table.columns()) {
      String value = "c" + inFiles.size();
      if (table.isOnlyInFolders(column)) {
        int key = table.partitionBy().indexOf(column.name());
        value =
            parts.stream()
                .map(part -> part.partition().get(key))
                .map(text -> text == null ? "NULL" : literal(text))
                .collect(
                    joining(
                        ", ",
                        "CAST([",
                        "] AS " + DuckDbSql.type(column.type()) + "[])[" + fileIndex + " + 1]"));
      } else {
        inFiles.add(value);
      }
      selected.add(value + " AS " + identifier(column.name()));
    }

    return "SELECT %s FROM %s AS file(%s)".formatted(selected, from, String.join(", ", inFiles));
  }

  private static List<String> paths(List<Part> parts) {
    return parts.stream().map(part -> part.file().toAbsolutePath().toString()).toList();
  }

  private static String list(List<String> files) {
    return files.stream().map(DuckDbSql::fileLiteral).collect(joining(", ", "[", "]"));
  }
}
