package dev.waybill.ducklake;

import dev.waybill.files.table.DeletedPositions;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** The positions that a delete file holds, up to a snapshot. */
record DeleteFileRows(String path, long snapshot) implements DeletedPositions {
  /** The catalog's count includes those of later snapshots. */
  @Override
  public OptionalLong count() {
    return OptionalLong.empty();
  }

  @Override
  public void read(TableStore store, DuckDb duckDb, LongConsumer deleted) {
    Path local = store.verifiedParquet(path);
    List<StoredField> layout = StoredField.read(local, path, duckDb);
    duckDb.forEach(
        "SELECT " + TableSql.positions(List.of(local), layout, snapshot),
        row -> deleted.accept(row.getLong(1)));
  }
}
