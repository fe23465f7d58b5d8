package dev.waybill.files.table;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.files.format.parquet.LocalSplit;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.format.parquet.ParquetFormat;
import dev.waybill.files.format.parquet.RowGroupReader;
import dev.waybill.files.format.parquet.RowGroupSplit;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a table's files with a {@link RowGroupReader}, which fetches only the needed columns. */
final class RemoteFileScan extends FileScan implements BatchScan {
  RemoteFileScan(ParquetTable table, TableStore store, DuckDb duckDb) {
    super(table, store, duckDb);
  }

  @Override
  public List<Split> splits() {
    return List.of(new Split(0, "", weight()));
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {

    Iterator<RowGroupSplit> splits =
        ParquetFile.splitsOf(
            table.files().size(),
            index -> store.file(table.files().get(index).path()),
            neededColumns(),
            this::checkFooter,
            duckDb.context());
    return new RowGroupReader(splits, columns(), ByField::new, account::advance, duckDb);
  }

  private ParquetFile.ColumnChoice neededColumns() {
    List<TableField> fields =
        Stream.concat(
                table.fieldsRead().stream(),
                table.files().stream().flatMap(file -> file.mappedFields().values().stream()))
            .distinct()
            .toList();
    Set<String> cutoffColumns =
        table.files().stream()
            .flatMap(file -> Stream.ofNullable(file.cutoff()))
            .map(DataFile.Cutoff::column)
            .collect(Collectors.toSet());
    return (name, id) ->
        cutoffColumns.contains(name) || fields.stream().anyMatch(field -> field.mayBe(name, id));
  }

  private void checkFooter(ParquetFile stored) {
    DataFile file = table.files().get(stored.index());
    if (file.rows() != null && file.rows() != stored.rows()) {
      throw miscounted(file, stored.rows(), file.rows());
    }
  }

  private static LoadException miscounted(DataFile file, long found, long stated) {
    return new LoadException(
        ErrorCode.COUNT_MISMATCH,
        "%s gave %s in place of %s; if it was changed or damaged, put it back from a backup"
            .formatted(Texts.printable(file.path()), Texts.count(found, "row"), stated));
  }

  /** Matches each file's columns to the table's fields, and leaves out its deleted rows. */
  private final class ByField implements RowGroupReader.Mapping {
    private final DuckDb connection;
    private final TableRows sql;
    private final Map<String, List<StoredField>> layouts = new HashMap<>();

    ByField(DuckDb connection, Closer closer) {
      this.connection = connection;
      sql = new TableRows(table, store, connection, closer);
    }

    @Override
    public RowGroupReader.Query query(RowGroupSplit split, LocalSplit local) {
      List<StoredField> layout =
          layouts.computeIfAbsent(
              split.file().layout(),
              key -> StoredField.read(local.local(), local.name(), connection));
      List<Path> files = List.of(local.local());
      SparkCalendar calendar = table.calendars(files, connection).get(0);
      String rows =
          sql.branch(List.of(split.file().index()), files, layout, calendar, split.firstRow());
      return new RowGroupReader.Query(
          sql.union(List.of(rows)), rowBytes(List.of(local), layout, connection));
    }

    @Override
    public void checkCount(RowGroupSplit split, long rows) {
      DataFile file = table.files().get(split.file().index());
      if (file.isWhole() && rows != split.rows()) {
        throw miscounted(file, rows, split.rows());
      }
    }

    @Override
    public void diagnose(RowGroupSplit split, LocalSplit local, LoadException failure) {
      ParquetFormat.diagnose(List.of(local), failure, duckDb);
    }
  }
}
