package dev.waybill.files.table;

import dev.waybill.api.source.Origins;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.parquet.RowWidth;
import dev.waybill.sql.DuckDb;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the scans of a table's files have in common. */
abstract class FileScan implements Scan {
  final ParquetTable table;
  final TableStore store;
  final DuckDb duckDb;
  private final Origins origins;

  FileScan(ParquetTable table, TableStore store, DuckDb duckDb) {
    this.table = table;
    this.store = store;
    this.duckDb = duckDb;
    origins =
        new Origins(
            Stream.concat(
                    table.files().stream().map(DataFile::path),
                    table.inlined().stream().map(InlinedRows::name))
                .toList(),
            "row");
  }

  @Override
  public List<Column> columns() {
    return table.columns();
  }

  @Override
  public @Nullable String comment() {
    return table.comment();
  }

  @Override
  public List<String> decisions() {
    return table.decisions();
  }

  @Override
  public long weight() {
    return table.files().stream().mapToLong(DataFile::bytes).sum();
  }

  @Override
  public Origins origins() {
    return origins;
  }

  @Override
  public List<String> fileNames() {
    return table.files().stream().map(DataFile::path).toList();
  }

  @Override
  public TaskSplits splitForTasks(int readers) {
    return table.inlined().isEmpty() || InlinedFile.canHold(table)
        ? TableSplit.divide(table, store, readers, duckDb)
        : TaskSplits.impossible("some of its rows are inlined in its catalog");
  }

  /** The bytes of a row in some local files of one layout. */
  static long rowBytes(List<InputFile> files, List<StoredField> layout, DuckDb duckDb) {
    try (DuckDb own = duckDb.duplicate()) {
      return RowWidth.of(
          files, layout.stream().map(field -> Column.of(field.name(), field.type())).toList(), own);
    }
  }
}
