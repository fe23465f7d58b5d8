package dev.waybill.files.table;

import dev.waybill.api.LoadContext;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.TaskSplit;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.files.io.FileIo;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a table's files, with their deletes, for a cluster's task to read.
 *
 * @param inlined the content of the {@link InlinedFile}, if this split has that too
 */
@SuppressWarnings("ArrayRecordComponent") // Splits are never compared.
record TableSplit(
    List<TableField> fields,
    List<DataFile> files,
    @Nullable ValueDeletes valueDeletes,
    boolean bySparkCalendar,
    FileIo.Portable io,
    long weight,
    byte @Nullable [] inlined)
    implements TaskSplit {
  /** A task's query may name each of its files. */
  private static final int MOST_FILES = 100;

  /** One split at least, so that a table without files still gets its columns. */
  static TaskSplits divide(ParquetTable table, TableStore store, int readers, DuckDb duckDb) {
    List<DataFile> files = table.files();
    FileIo.Portable io = store.io().portable(files.stream().map(DataFile::path).toList());
    long wanted = TaskSplits.splitBytes(files.stream().mapToLong(DataFile::bytes).sum(), readers);
    List<TableSplit> splits = new ArrayList<>();
    int next = 0;
    do {
      int first = next;
      long bytes = 0;
      while (next < files.size()
          && next - first < MOST_FILES
          && (next == first || bytes + files.get(next).bytes() <= wanted)) {
        bytes += files.get(next++).bytes();
      }
      splits.add(
          new TableSplit(
              table.fields(),
              List.copyOf(files.subList(first, next)),
              table.valueDeletes(),
              table.bySparkCalendar(),
              io,
              bytes,
              first == 0 && !table.inlined().isEmpty()
                  ? InlinedFile.content(InlinedFile.write(table, store, duckDb))
                  : null));
    } while (next < files.size());
    return TaskSplits.into(splits);
  }

  @Override
  public Scan open(LoadContext context) {

    List<DataFile> all = new ArrayList<>(files);
    if (inlined != null) {
      all.add(InlinedFile.of(inlined, fields, context));
    }
    return new ParquetTable(fields, all, valueDeletes, null, List.of(), bySparkCalendar)
        .scan(ReadRequest.DEFAULT, new TableStore(io.open(context), context), DuckDb.of(context));
  }
}
