package dev.waybill.folder.table;

import dev.waybill.api.Ability;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.files.write.TextFileWriter;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file of CSV, TSV or JSON Lines.
 *
 * @param destination where the file is written, for messages
 */
public record TextFileLayout(List<Column> columns, TextFileWriter format, String destination)
    implements FileLayout {
  public static TextFileLayout of(
      StoredTable table, TableRequest request, TextFileWriter format, String destination) {
    return new TextFileLayout(table.columnsToGuard(request), format, destination);
  }

  @Override
  public List<StagedFile> write(String query, Path path, DuckDb connection) {
    return List.of(
        StagedFile.of(path, format.write(query, columns, path, destination, connection)));
  }

  @Override
  public @Nullable RowEncoding encoding() {
    return format.encoding(columns);
  }

  @Override
  public List<StagedFile> writeEncoded(BatchReader batches, Path path, DuckDb connection) {
    return List.of(
        StagedFile.of(path, format.writeEncoded(batches, columns, path, destination, connection)));
  }

  @Override
  public long count(List<StagedFile> files, DuckDb connection) {
    return format.count(files.get(0).localPath());
  }

  @Override
  public String read(List<StagedFile> files) {
    return format.read(files.get(0).localPath(), columns);
  }

  @Override
  public String digest() {
    throw Ability.RESUME.notDeclared();
  }
}
