package dev.waybill.delta;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultExpressionHandler;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.ExpressionHandler;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.delta.kernel.utils.FileStatus;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What Kernel needs to replay a log. Its own engine would bring Hadoop for this; here files come
 * from Waybill's stores, and DuckDB reads the checkpoints.
 */
final class LogEngine implements Engine, JsonHandler, ParquetHandler {
  private final LogFiles files;
  private final TableStore store;
  private final DuckDb duckDb;

  LogEngine(DeltaLocation folder, DuckDb duckDb) {
    files = new LogFiles(folder);
    store = folder.store();
    this.duckDb = duckDb;
  }

  static UnsupportedOperationException notForPlanning() {
    return new UnsupportedOperationException("this engine only lists a table's files");
  }

  @Override
  public ExpressionHandler getExpressionHandler() {
    return new DefaultExpressionHandler();
  }

  @Override
  public JsonHandler getJsonHandler() {
    return this;
  }

  @Override
  public FileSystemClient getFileSystemClient() {
    return files;
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return this;
  }

  @Override
  public CloseableIterator<ColumnarBatch> readJsonFiles(
      CloseableIterator<FileStatus> commits, StructType schema, Optional<Predicate> hint) {
    return new LogActions(commits, schema, files, this::lines).map(FileReadResult::getData);
  }

  private LogActions.Lines lines(FileStatus commit, Closer closer) throws IOException {
    duckDb.context().cancellation().throwIfCancelled();
    InputStream bytes = closer.add(files.open(commit.getPath()));
    return new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8))::readLine;
  }

  @Override
  public CloseableIterator<FileReadResult> readParquetFiles(
      CloseableIterator<FileStatus> checkpoints, StructType schema, Optional<Predicate> hint) {
    return new LogActions(
        checkpoints,
        schema,
        files,
        (file, closer) ->
            new CheckpointLines(
                new DataFile(
                    files.real(file.getPath()), file.getSize(), null, Map.of(), null, null),
                schema,
                store,
                closer.add(duckDb.duplicate()),
                closer));
  }

  @Override
  public ColumnarBatch parseJson(
      ColumnVector texts, StructType schema, Optional<ColumnVector> selected) {
    throw notForPlanning();
  }

  @Override
  public void writeJsonFileAtomically(String path, CloseableIterator<Row> rows, boolean overwrite) {
    throw notForPlanning();
  }

  @Override
  public CloseableIterator<DataFileStatus> writeParquetFiles(
      String folder, CloseableIterator<FilteredColumnarBatch> rows, List<Column> statistics) {
    throw notForPlanning();
  }

  @Override
  public void writeParquetFileAtomically(
      String path, CloseableIterator<FilteredColumnarBatch> rows) {
    throw notForPlanning();
  }
}
