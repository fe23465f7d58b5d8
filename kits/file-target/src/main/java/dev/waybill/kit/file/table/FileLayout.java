package dev.waybill.kit.file.table;

import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.type.Column;
import dev.waybill.files.write.WrittenFiles;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are written as files. It is plain data, so a cluster's task writes just as
 * this process does. The default methods are those of Parquet.
 */
public interface FileLayout extends Serializable {
  /**
   * The table's columns after the load, in the types that the files hold. The kit refuses a NULL in
   * one that is not nullable.
   */
  List<Column> columns();

  /** SQL for the value that a new row gets in a column that the load lacks. */
  default String defaultValue(Column column) {
    return "NULL";
  }

  /** What a column demands of its values, beyond its type and NOT NULL. A NULL passes. */
  default List<RowRule> rules(Column column) {
    return List.of();
  }

  /**
   * Writes a query that has exactly the {@link #columns}. The kit drops files without rows.
   *
   * @param path an unused name in an existing folder, for a file or a folder of files
   */
  List<StagedFile> write(String query, Path path, DuckDb connection);

  /** An encoding of the {@link #columns} in which it takes rows without looking into them. */
  default @Nullable RowEncoding encoding() {
    return null;
  }

  /** As {@link #write}, for batches in the {@link #encoding}. */
  default List<StagedFile> writeEncoded(BatchReader batches, Path path, DuckDb connection) {
    throw new UnsupportedOperationException("the layout names no encoding");
  }

  /**
   * Writes the file of a table that has no rows, if {@link TableUpdate#needsFile}.
   *
   * @param noRows a query of the columns
   */
  default StagedFile writeEmpty(String noRows, Path path, DuckDb connection) {
    return write(noRows, path, connection).get(0);
  }

  /** Counts the rows in at least one local file, by what the files themselves say. */
  default long count(List<StagedFile> files, DuckDb connection) {
    return WrittenFiles.count(ParquetSql.paths(files), connection);
  }

  /** A query of the {@link #columns} in at least one local file. */
  default String read(List<StagedFile> files) {
    return ParquetSql.read(files, columns());
  }

  /** The same where the query needs more than SQL. The connection can run it once. */
  default String read(List<StagedFile> files, DuckDb connection, Closer closer) {
    return read(files);
  }

  /** By their names, the values of the columns that only a file's folders hold. */
  default Map<String, @Nullable String> constants(StagedFile file) {
    return Map.of();
  }

  /** Where a file of this name belongs below a {@link MarkedFolder}: in its partition's folders. */
  default String relativePath(StagedFile file, String name) {
    return name;
  }

  /**
   * Stands for all that written files depend on, such as field ids and partitioning. It is stored
   * with each kept split, which is refused once the digest has changed.
   */
  String digest();
}
