package dev.waybill.folder;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the rows of a table are spelled in its files. */
interface Encoding {
  /** The type in which the files hold values of this type. */
  DataType storable(DataType type);

  /** What the user should know of a column whose type is not kept, if anything. */
  @Nullable String notice(Column column);

  /** Writes a query's rows, which have the table's columns, as at least one file. */
  List<WrittenFile> write(
      String query, StoredTable table, Path path, String destination, DuckDb connection);

  /** Counts the rows in the written files. */
  long count(List<Part> parts, DuckDb connection);

  /** A query that reads the written files, with the table's columns. */
  String read(List<Part> parts, StoredTable table);
}
