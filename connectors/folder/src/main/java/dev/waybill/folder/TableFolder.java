package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.commit.CommittedView;
import dev.waybill.files.commit.TableFooter;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A table's folder at one moment. The table's data are the visible Parquet files in it and in its
 * partition folders; anything else in there is someone else's.
 */
record TableFolder(Path path, List<Path> files, UnaryOperator<Path> whereNow)
    implements TableFiles {

  static TableFolder list(Path path, CommittedView view) throws IOException {
    List<Path> files = new ArrayList<>();
    Path now = view.locate(path);
    if (view.isDirectory(path)) {
      collect(path, files, view);
    } else if (now != null && Disk.exists(now)) {
      throw new FileAlreadyExistsException(path.toString());
    }
    return new TableFolder(path, files, file -> requireNonNull(view.locate(file)));
  }

  private static void collect(Path folder, List<Path> files, CommittedView view)
      throws IOException {
    for (Path child : view.children(folder)) {
      if (FolderNames.isPartition(Disk.name(child)) && view.isDirectory(child)) {
        collect(child, files, view);
      } else if (FolderNames.isData(Disk.name(child))
          && Files.isRegularFile(requireNonNull(view.locate(child)))) {
        files.add(child);
      }
    }
  }

  static boolean isPartition(Path path) {
    return FolderNames.isPartition(Disk.name(path)) && Files.isDirectory(path);
  }

  static boolean isData(Path path) {
    return FolderNames.isData(Disk.name(path)) && Files.isRegularFile(path);
  }

  /** The columns that the folders above a file name. */
  private List<String> partitionBy(Path file) {
    Path steps = path.relativize(file);
    return IntStream.range(0, steps.getNameCount() - 1)
        .mapToObj(i -> FolderNames.partitionColumn(steps.getName(i).toString()))
        .toList();
  }

  @Override
  public Location location() {
    return Location.of(path.toString());
  }

  @Override
  public boolean isEmpty() {
    return files.isEmpty();
  }

  @Override
  public long rows(ParquetEncoding encoding, DuckDb instance) {
    return OldRows.onDisk(files, encoding, instance);
  }

  @Override
  public List<List<String>> partitionings() {
    return files.stream().map(this::partitionBy).toList();
  }

  @Override
  public StoredTable describe(DuckDb connection) {
    Path last = files.get(files.size() - 1);
    return describe(
        whereNow.apply(last), last.toString(), path.toString(), partitionings(), connection);
  }

  /**
   * @param file has the footer of the last file, which messages call {@code name}
   */
  static StoredTable describe(
      Path file, String name, String folder, List<List<String>> partitionings, DuckDb connection) {
    List<String> keys = partitionings.get(0);
    if (!partitionings.stream().allMatch(keys::equals)) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "the files in %s are not all partitioned alike; rewrite them with --mode replace"
              .formatted(Texts.printable(folder)));
    }
    List<Column> inFile;
    TableFooter footer;
    try {
      inFile =
          connection.describe(
              "FROM read_parquet(%s, hive_partitioning = false)"
                  .formatted(DuckDbSql.fileLiteral(file)));
      footer = footer(file, connection);
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "cannot append beside %s (%s); mend or remove that file"
              .formatted(Texts.printable(name), e.getMessage()),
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

  /** The columns and the comment in a file's footer; none if it has no footer of this version. */
  private static TableFooter footer(Path file, DuckDb connection) {
    List<String> entries =
        connection.query(
            "SELECT decode(value) FROM parquet_kv_metadata(%s) WHERE key = encode(%s) LIMIT 1"
                .formatted(DuckDbSql.fileLiteral(file), DuckDbSql.literal(TableFooter.KEY)),
            row -> row.getString(1));
    return TableFooter.parse(entries.isEmpty() ? null : entries.get(0));
  }
}
