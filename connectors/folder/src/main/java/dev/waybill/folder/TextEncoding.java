package dev.waybill.folder;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.write.TextFileWriter;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file of CSV, TSV or JSON Lines. */
record TextEncoding(TextFileWriter writer) implements Encoding {
  @Override
  public DataType storable(DataType type) {
    return writer.storable(type);
  }

  @Override
  public @Nullable String notice(Column column) {
    return null;
  }

  @Override
  public List<WrittenFile> write(
      String query, StoredTable table, Path path, String destination, DuckDb connection) {
    long rows = writer.write(query, table.columns(), path, destination, connection);
    return List.of(new WrittenFile(path, rows, path.toFile().length(), 0, Map.of(), List.of()));
  }

  @Override
  public long count(List<Part> parts, DuckDb connection) {
    return writer.count(parts.get(0).file());
  }

  @Override
  public String read(List<Part> parts, StoredTable table) {
    return writer.read(parts.get(0).file(), table.columns());
  }
}
