package dev.waybill.folder.table;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.commit.TableFooter;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.parquet.LocalSplit;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.io.StoredFile;
import dev.waybill.files.source.FileSource;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds out what an existing table's files hold. */
public final class StoredTables {
  private StoredTables() {}

  /**
   * Goes by one file. A partition column whose type it does not state is missing from the result.
   */
  public static StoredTable describe(FolderListing table, StoredFile sample, DuckDb connection) {
    List<String> keys = table.partitionBy(sample);
    if (!table.files().stream().map(table::partitionBy).allMatch(keys::equals)) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "the files in %s are not all partitioned alike; rewrite them with --mode replace"
              .formatted(Texts.printable(table.folder())));
    }
    Path local = sample.path();
    if (local != null) {
      return describe(local, sample.name(), keys, connection);
    }

    LoadContext context = connection.context();
    try (LocalSplit footer =
        ParquetFile.of(new PlainFile(sample, context), context).withoutRows()) {
      return describe(footer.local(), sample.name(), keys, connection);
    }
  }

  private static StoredTable describe(
      Path file, String name, List<String> keys, DuckDb connection) {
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

  /** A table's file or folder as a source. */
  public static Source open(Location table, LoadContext context) {
    return FileSource.open(
        List.of(table), FileOptions.builder().keepEmptyRows(true).build(), false, context);
  }
}
