package dev.waybill.iceberg.source;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.table.DeletedPositions;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.deletes.PositionDeleteIndex;

/**
 * One data file's deletion vector, or its position delete files.
 *
 * @param dataFile as the delete files spell it
 * @param paths where each of the files really is
 */
public record PositionDeletes(String dataFile, List<DeleteFile> files, List<String> paths)
    implements DeletedPositions {
  @Override
  public OptionalLong count() {
    return files.size() == 1 && files.get(0).format() == FileFormat.PUFFIN
        ? OptionalLong.of(files.get(0).recordCount())
        : OptionalLong.empty();
  }

  @Override
  public void read(TableStore store, DuckDb duckDb, LongConsumer deleted) {
    for (int i = 0; i < files.size(); i++) {
      DeleteFile file = files.get(i);
      if (file.format() == FileFormat.PUFFIN) {
        vector(file, paths.get(i), store).forEach(deleted);
      } else {
        duckDb.forEach(
            query(store.verifiedParquet(paths.get(i)), dataFile),
            row -> deleted.accept(row.getLong(1)));
      }
    }
  }

  /** Selects the positions that a local delete file has for a data file. */
  public static String query(Path deleteFile, String dataFile) {
    return "SELECT pos FROM read_parquet(%s, hive_partitioning = false) WHERE file_path = %s"
        .formatted(DuckDbSql.fileLiteral(deleteFile), literal(dataFile));
  }

  private static PositionDeleteIndex vector(DeleteFile file, String path, TableStore store) {
    byte[] bytes =
        store.read(path, file.contentOffset(), Math.toIntExact(file.contentSizeInBytes()));
    try {
      return PositionDeleteIndex.deserialize(bytes, file);
    } catch (RuntimeException e) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          "the deletion vector in %s is damaged; put the file back from a backup"
              .formatted(Texts.printable(path)),
          e);
    }
  }
}
