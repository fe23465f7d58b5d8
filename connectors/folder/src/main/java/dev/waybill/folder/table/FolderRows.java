package dev.waybill.folder.table;

import dev.waybill.api.type.Column;
import dev.waybill.files.io.StoredFile;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TableStore;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files of a folder's table that a write reads. One that loses a row is written anew. */
public final class FolderRows implements StoredRows {
  private final HiveLayout layout;
  private final List<StoredFile> files;
  private final ParquetTable table;
  private final TableStore store;
  private final Consumer<List<StoredFile>> remove;

  /**
   * @param wanted partitions that cannot meet all of these are left out
   * @param remove takes the files that the commit is to remove
   */
  public FolderRows(
      FolderListing listing,
      HiveLayout layout,
      List<ColumnPredicate> wanted,
      TableStore store,
      Consumer<List<StoredFile>> remove,
      DuckDb connection) {
    this.layout = layout;
    this.store = store;
    this.remove = remove;
    List<StoredFile> all = listing.files();
    List<DataFile> described = all.stream().map(file -> describe(file, listing)).toList();
    BitSet ruledOut = new BitSet();
    for (ColumnPredicate predicate : wanted) {
      String column = predicate.column().name();
      if (layout.table().isOnlyInFolders(predicate.column())) {
        ruledOut.or(
            predicate.ruledOut(
                described.stream()
                    .map(file -> ColumnPredicate.Bounds.exactly(file.constants().get(column)))
                    .toList(),
                connection));
      }
    }
    List<Integer> kept =
        IntStream.range(0, all.size()).filter(i -> !ruledOut.get(i)).boxed().toList();
    files = kept.stream().map(all::get).toList();
    table =
        new ParquetTable(
            layout.columns().stream().map(FolderRows::byName).toList(),
            kept.stream().map(described::get).toList(),
            null,
            null,
            List.of());
  }

  private DataFile describe(StoredFile file, FolderListing listing) {
    Map<String, @Nullable String> constants = layout.constants(listing.partitionValues(file));
    return new DataFile(file.name(), file.size(), null, constants, null, null);
  }

  private static TableField byName(Column column) {
    return new TableField(
        column,
        null,
        List.of(column.name()),
        null,
        column.type().members().stream().map(FolderRows::byName).toList());
  }

  @Override
  public ParquetTable table() {
    return table;
  }

  @Override
  public TableStore store() {
    return store;
  }

  @Override
  public List<StagedFile> rewrite(String query, Path path, DuckDb connection) {
    return layout.write(query, path, connection);
  }

  @Override
  public boolean deletesByPosition() {
    return false;
  }

  @Override
  public void deletePositions(String positions, DuckDb connection) {
    throw new IllegalStateException("a folder has no delete files");
  }

  @Override
  public void removeFiles(List<Integer> indexes) {
    remove.accept(indexes.stream().map(files::get).toList());
  }
}
