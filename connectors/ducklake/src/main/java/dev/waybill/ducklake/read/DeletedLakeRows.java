package dev.waybill.ducklake.read;

import dev.waybill.files.table.DeletedPositions;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The deleted rows of one data file at a snapshot.
 *
 * @param deleteFile the path of the file that lists them, if there is one
 * @param inlined the positions that the catalog itself lists
 */
public record DeletedLakeRows(@Nullable String deleteFile, List<Long> inlined, long snapshot)
    implements DeletedPositions {
  /** The catalog's count includes those of later snapshots. */
  @Override
  public OptionalLong count() {
    return OptionalLong.empty();
  }

  @Override
  public void read(TableStore store, DuckDb duckDb, LongConsumer deleted) {
    inlined.forEach(deleted::accept);
    if (deleteFile != null) {
      duckDb.forEach(
          positions(deleteFile, snapshot, store, duckDb), row -> deleted.accept(row.getLong(1)));
    }
  }

  /** Selects the positions that a delete file holds at a snapshot. */
  public static String positions(
      String deleteFile, long snapshot, TableStore store, DuckDb duckDb) {
    Path local = store.verifiedParquet(deleteFile);
    List<StoredField> layout = StoredField.read(local, deleteFile, duckDb);
    return "SELECT %s FROM %s WHERE %s"
        .formatted(
            FileSql.column(StoredField.indexOf(layout, "pos")),
            FileSql.parquet(List.of(local), layout),
            TableListing.cutoff(snapshot).condition(layout));
  }
}
