package dev.waybill.files.output;

import dev.waybill.api.LoadContext;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the rows of a table are spelled in its files. */
public sealed interface Encoding permits ParquetEncoding, TextEncoding {
  /** The type in which the files hold values of this type. */
  DataType storable(DataType type);

  /** What the user should know of a column whose type is not kept, if anything. */
  @Nullable String notice(Column column);

  /** The statement that writes a query's rows, which have the table's columns, to a path. */
  String copy(String query, StoredTable table, Path path, LoadContext context);

  /** Whether {@link #copy} makes a folder of files at its path, and not one file. */
  boolean makesFolder(StoredTable table);

  /** Counts the rows in the written files. */
  long count(List<Part> parts, DuckDb connection);

  /** A query that reads the written files, with the table's columns. */
  String read(List<Part> parts, StoredTable table);
}
