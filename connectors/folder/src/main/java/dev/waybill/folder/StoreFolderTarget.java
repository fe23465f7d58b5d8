package dev.waybill.folder;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.disk.FolderNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A folder in an object store as a target. */
final class StoreFolderTarget extends FolderTables<StoreTable> {
  private final ObjectStore store;
  private final String root;
  private final StoreJournal journal;
  private final Set<String> schemaFolders = new HashSet<>();
  private final Set<String> tableFolders = new HashSet<>();

  StoreFolderTarget(
      ObjectStore store,
      FolderLayout layout,
      OutputOptions options,
      Mode mode,
      boolean writable,
      LoadContext context) {
    super(layout, options, mode, context);
    this.store = store;
    root = store.url().folderPrefix();
    journal = new StoreJournal(store, root, context);
    // Now, as the source may be this very folder.
    if (writable) {
      journal.settleOthers();
    }
  }

  @Override
  StoreUrl store() {
    return store.url();
  }

  @Override
  StoreTable list(TableName name) {
    List<String> steps = layout.steps(name);
    String prefix = root + String.join("/", steps) + "/";
    if (layout.run() != null) {
      return new StoreTable(store, prefix, List.of());
    }
    List<StoredObject> all = store.list(prefix).toList();
    StoreTable table = journal.committed(prefix, all);
    tableFolders.add(prefix);
    String above = root + steps.get(0) + "/";
    if (name.schema() != null
        && schemaFolders.add(above)
        && (tableFolders.contains(above) || isTable(above))) {
      throw bothTableAndSchema(store.url().withKey(above));
    }
    if (schemaFolders.contains(prefix) || (table.isEmpty() && holdsTables(prefix, all))) {
      throw bothTableAndSchema(store.url().withKey(prefix));
    }
    return table;
  }

  private boolean isTable(String prefix) {
    ObjectStore.Level level = store.listLevel(prefix);
    return level.objects().stream()
            .anyMatch(file -> FolderNames.isData(file.key().substring(prefix.length())))
        || level.folders().stream()
            .anyMatch(folder -> FolderNames.isPartition(folder.substring(prefix.length())));
  }

  private static boolean holdsTables(String prefix, List<StoredObject> objects) {
    return objects.stream()
        .map(object -> object.key().substring(prefix.length()))
        .anyMatch(
            path ->
                !StoreTable.isData(path)
                    && StoreTable.isData(path.substring(path.indexOf('/') + 1)));
  }

  @Override
  public FolderLoad begin() {
    return new StoreTransaction(store, journal, planned(), encoding, mode, context);
  }

  @Override
  boolean remove(String file) {
    String folder = store.url().withKey(root).canonical();
    if (file.startsWith(folder)) {
      store.delete(root + file.substring(folder.length()));
    }
    return file.startsWith(folder);
  }
}
