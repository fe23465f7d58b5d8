package dev.waybill.folder.table;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.run.DigestText;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.files.commit.TableFooter;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Parquet files whose partition columns are in the names of their folders, as Hive has them.
 *
 * @param destination where the files are written, for messages
 */
public record HiveLayout(
    StoredTable table, List<Column> columns, ParquetOptions options, String destination)
    implements FileLayout {
  public static HiveLayout of(
      StoredTable table, TableRequest request, ParquetOptions options, String destination) {
    return new HiveLayout(table, table.columnsToGuard(request), options, destination);
  }

  @Override
  public List<StagedFile> write(String query, Path path, DuckDb connection) {
    return new ParquetWriter(options, destination, connection)
        .write(query, parquet(), path).stream().map(StagedFile::of).toList();
  }

  /** The file is in the partition of NULLs, as readers want all files of a table equally deep. */
  @Override
  public StagedFile writeEmpty(String noRows, Path path, DuckDb connection) {
    WrittenFile file =
        new ParquetWriter(options, destination, connection).writeOne(noRows, parquet(), path);
    List<@Nullable String> nulls = Arrays.asList(new String[table.partitionBy().size()]);
    return new StagedFile(
        path.toString(), false, 0, file.bytes(), file.footerBytes(), Map.of(), nulls);
  }

  private ParquetLayout parquet() {
    return new ParquetLayout(
        List.of(),
        table.partitionBy().stream().map(DuckDbSql::identifier).toList(),
        table.partitionsInFiles() ? List.of() : table.partitionBy(),
        Map.of(TableFooter.KEY, footer()));
  }

  private String footer() {
    return new TableFooter(table.columns(), table.comment()).text();
  }

  /**
   * Also takes files in a store, for a database that can read those. Partition values come from the
   * list: DuckDB would also heed the folders above the target.
   */
  @Override
  public String read(List<StagedFile> files) {
    StringJoiner selected = new StringJoiner(", ");
    // Numbered, so that none hides DuckDB's own file_index.
    List<String> inFiles = new ArrayList<>();
    for (Column column : columns) {
      String value = "c" + inFiles.size();
      if (table.isOnlyInFolders(column)) {
        value = partitionValue(column, files);
      } else {
        inFiles.add(value);
      }
      selected.add(value + " AS " + identifier(column.name()));
    }
    return "SELECT %s FROM read_parquet(%s, hive_partitioning = false) AS file(%s)"
        .formatted(
            selected,
            files.stream()
                .map(file -> DuckDbSql.fileLiteral(file.path()))
                .collect(joining(", ", "[", "]")),
            String.join(", ", inFiles));
  }

  private String partitionValue(Column column, List<StagedFile> files) {
    int key = table.partitionBy().indexOf(column.name());
    String texts =
        files.stream()
            .map(file -> file.partition().get(key))
            .map(text -> text == null ? "NULL" : literal(text))
            .collect(joining(", "));
    return "CAST([%s] AS %s[])[CAST(file_index AS BIGINT) + 1]"
        .formatted(texts, DuckDbSql.type(column.type()));
  }

  @Override
  public Map<String, @Nullable String> constants(StagedFile file) {
    return constants(file.partition());
  }

  Map<String, @Nullable String> constants(List<@Nullable String> partition) {
    Map<String, @Nullable String> values = new HashMap<>();
    for (int i = 0; i < table.partitionBy().size() && !table.partitionsInFiles(); i++) {
      values.put(table.partitionBy().get(i), partition.get(i));
    }
    return values;
  }

  @Override
  public String relativePath(StagedFile file, String name) {
    return FolderNames.ofPartition(table.partitionBy(), file.partition()) + name;
  }

  @Override
  public String digest() {
    return DigestText.digest(
        new DigestText("HiveLayout")
            .add("footer", footer())
            .add("partitionBy", DigestText.list(table.partitionBy()))
            .add("partitionsInFiles", table.partitionsInFiles())
            .text());
  }
}
