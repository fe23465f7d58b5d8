package dev.waybill.files.write;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** A format whose files are written from batches, as DuckDB cannot write it. */
public interface BatchFormat extends Serializable {
  /** One file that is being written. Closing it does not finish it. */
  interface Writer extends Closeable {
    /** Takes over a batch, and closes it, also on failure. */
    void add(Batch batch, WriteAccount account) throws IOException;

    /** Completes the file, and returns its rows. */
    long finish() throws IOException;
  }

  /** The type in which the file holds values of this type. */
  DataType storable(DataType type);

  /** Refuses columns that no file takes, and returns what the user should know of the others. */
  List<String> review(List<Column> columns);

  /**
   * Starts a new file.
   *
   * @param columns in {@link #storable} types
   * @param checkpoint to be called during long work; it throws if the load must stop
   */
  Writer create(
      Path file, TableName table, List<Column> columns, Runnable checkpoint, LoadContext context)
      throws IOException;

  /** Counts the rows of a file that it wrote, by what the file itself says. */
  long count(Path file) throws IOException;

  /** A query that reads such a file back, and that the connection can run once. */
  String read(Path file, List<Column> columns, DuckDb connection, Closer closer) throws IOException;
}
