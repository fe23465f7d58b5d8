package dev.waybill.engine.output;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table's folder at one moment. The table's data are the visible Parquet files in it and in its
 * partition folders; anything else in there is someone else's.
 *
 * @param files by name; none if the table does not exist
 */
record TableFolder(Path path, List<Path> files) {

  static TableFolder list(Path path) throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(path)) {
      collect(path, files);
    } else if (Disk.exists(path)) {
      throw new FileAlreadyExistsException(path.toString());
    }
    return new TableFolder(path, files);
  }

  private static void collect(Path folder, List<Path> files) throws IOException {
    for (Path child : Disk.children(folder)) {
      if (isPartition(child)) {
        collect(child, files);
      } else if (isData(child)) {
        files.add(child);
      }
    }
  }

  static boolean isPartition(Path path) {
    return FolderNames.isPartition(Disk.name(path)) && Files.isDirectory(path);
  }

  static boolean isData(Path path) {
    String name = UniqueNames.fold(Disk.name(path));
    return name.endsWith(".parquet")
        && !name.startsWith(".")
        && !name.startsWith("_")
        && Files.isRegularFile(path);
  }

  /** The columns that the folders above a file name. */
  List<String> partitionBy(Path file) {
    Path steps = path.relativize(file);
    return IntStream.range(0, steps.getNameCount() - 1)
        .mapToObj(i -> FolderNames.partitionColumn(steps.getName(i).toString()))
        .toList();
  }

  /**
   * What the files hold, going by the last of them. A partition column whose type no file states is
   * missing from the columns.
   */
  StoredTable describe(DuckDb connection) {
    Path file = files.get(files.size() - 1);
    List<String> keys = partitionBy(file);
    if (files.stream().anyMatch(other -> !partitionBy(other).equals(keys))) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "the files in %s are not all partitioned alike; rewrite them with --mode replace"
              .formatted(Texts.printable(path.toString())));
    }
    List<Column> inFile;
    StoredTable footer;
    try {
      inFile =
          connection.describe(
              "FROM read_parquet(%s, hive_partitioning = false)"
                  .formatted(DuckDbSql.fileLiteral(file)));
      footer = TableFooter.read(file, connection);
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "cannot append beside %s (%s); mend or remove that file"
              .formatted(Texts.printable(file.toString()), e.getMessage()),
          e);
    }
    List<Column> columns = new ArrayList<>();
    for (Column column : inFile) {
      Column noted = StoredTable.find(footer.columns(), column.name());
      columns.add(
          noted == null
              ? column
              // DuckDB reads a geometry without a coordinate system as one with the default.
              : new Column(
                  column.name(),
                  column.type().kind() == TypeKind.GEOMETRY
                          && noted.type().kind() == TypeKind.GEOMETRY
                      ? noted.type()
                      : column.type(),
                  noted.nullable(),
                  noted.comment()));
    }
    boolean keysInFiles =
        !keys.isEmpty() && keys.stream().allMatch(key -> StoredTable.find(inFile, key) != null);
    for (Column noted : footer.columns()) {
      if (keys.contains(noted.name()) && StoredTable.find(columns, noted.name()) == null) {
        columns.add(Math.min(footer.columns().indexOf(noted), columns.size()), noted);
      }
    }
    return new StoredTable(columns, footer.comment(), keys, keysInFiles);
  }
}
