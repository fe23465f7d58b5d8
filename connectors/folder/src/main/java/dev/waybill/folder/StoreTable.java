package dev.waybill.folder;

import dev.waybill.api.Location;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.parquet.LocalSplit;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.io.ObjectFile;
import dev.waybill.sql.DuckDb;
import java.util.List;

/**
 * A table's folder in a store at one moment.
 *
 * @param prefix what its keys start with
 * @param files without those of loads that have not committed
 */
record StoreTable(ObjectStore store, String prefix, List<StoredObject> files)
    implements TableFiles {

  /** Whether a key, without its table's prefix, is one of the table's data. */
  static boolean isData(String path) {
    List<String> steps = List.of(path.split("/", -1));
    return FolderNames.isData(steps.get(steps.size() - 1))
        && steps.subList(0, steps.size() - 1).stream().allMatch(FolderNames::isPartition);
  }

  @Override
  public Location location() {
    return store.url().withKey(prefix).location();
  }

  @Override
  public boolean isEmpty() {
    return files.isEmpty();
  }

  @Override
  public long rows(ParquetEncoding encoding, DuckDb instance) {
    return OldRows.inStore(store, files, encoding, instance);
  }

  @Override
  public List<List<String>> partitionings() {
    return files.stream()
        .map(file -> List.of(file.key().substring(prefix.length()).split("/", -1)))
        .map(
            steps ->
                steps.subList(0, steps.size() - 1).stream()
                    .map(FolderNames::partitionColumn)
                    .toList())
        .toList();
  }

  @Override
  public StoredTable describe(DuckDb connection) {
    PlainFile last =
        new PlainFile(
            new ObjectFile(store, files.get(files.size() - 1), connection.context()),
            connection.context());
    try (LocalSplit sample = ParquetFile.of(last, connection.context()).withoutRows()) {
      return TableFolder.describe(
          sample.local(),
          last.name(),
          store.url().withKey(prefix).canonical(),
          partitionings(),
          connection);
    }
  }
}
