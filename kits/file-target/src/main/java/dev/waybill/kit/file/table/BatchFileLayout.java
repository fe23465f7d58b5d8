package dev.waybill.kit.file.table;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.write.BatchFormat;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * One file that is written from batches, and not by DuckDB. Its columns all take NULL.
 *
 * @param destination where the file is written, for messages
 */
public record BatchFileLayout(
    TableName table, List<Column> columns, BatchFormat format, String destination)
    implements FileLayout {
  /**
   * Writes batches that have exactly the {@link #columns}.
   *
   * @param checkpoint is called now and then, and throws if the load must stop
   */
  public StagedFile write(
      BatchReader batches,
      WriteAccount account,
      Path path,
      Runnable checkpoint,
      LoadContext context) {
    try (BatchFormat.Writer file = format.create(path, table, columns, checkpoint, context)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        file.add(batch, account);
        checkpoint.run();
      }
      return StagedFile.of(path, file.finish());
    } catch (IOException e) {
      throw Disk.failure(destination, e);
    }
  }

  @Override
  public List<StagedFile> write(String query, Path path, DuckDb connection) {
    throw new UnsupportedOperationException("the layout takes only batches");
  }

  @Override
  public StagedFile writeEmpty(String noRows, Path path, DuckDb connection) {
    try (BatchFormat.Writer file =
        format.create(path, table, columns, () -> {}, connection.context())) {
      return StagedFile.of(path, file.finish());
    } catch (IOException e) {
      throw Disk.failure(destination, e);
    }
  }

  @Override
  public long count(List<StagedFile> files, DuckDb connection) {
    try {
      return format.count(files.get(0).localPath());
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  @Override
  public String read(List<StagedFile> files, DuckDb connection, Closer closer) {
    try {
      return format.read(files.get(0).localPath(), columns, connection, closer);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private LoadException unreadable(IOException cause) {
    return LoadException.ofFile(
        ErrorCode.TARGET_FAILED, "cannot read back the new file of table " + table, cause);
  }

  @Override
  public String digest() {
    throw Ability.RESUME.notDeclared();
  }
}
