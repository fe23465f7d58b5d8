package dev.waybill.folder.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.folder.commit.Folder;
import dev.waybill.folder.history.TableHistory;
import dev.waybill.folder.table.FolderListing;
import dev.waybill.folder.table.FolderView;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables of a folder, each as it was when the load first looked at it. */
final class FolderTables {
  /** The commit refuses a table that has changed since. */
  record Seen(FolderListing listing, TableHistory history) {}

  private final Folder folder;
  private final @Nullable RunFolders run;
  private final Map<TableName, Seen> seen = new LinkedHashMap<>();
  private final Set<String> schemaFolders = new HashSet<>();
  private final Set<String> tableFolders = new HashSet<>();

  FolderTables(Folder folder, @Nullable RunFolders run) {
    this.folder = folder;
    this.run = run;
  }

  synchronized Seen get(TableName name) {
    return seen.computeIfAbsent(name, this::look);
  }

  synchronized List<TableName> names() {
    return List.copyOf(seen.keySet());
  }

  private Seen look(TableName name) {
    FolderListing listing =
        run == null ? list(name) : FolderListing.empty(folder.root() + run.folderOf(name));
    return new Seen(listing, new TableHistory(name, listing));
  }

  private FolderListing list(TableName name) {
    String path = folder.root() + FolderNames.of(name);
    FolderListing table = folder.list(path);
    tableFolders.add(path);
    if (name.schema() != null) {
      String schema = folder.root() + FolderNames.of(name.schema()) + "/";
      if (schemaFolders.add(schema) && (tableFolders.contains(schema) || isTable(schema))) {
        throw bothTableAndSchema(schema);
      }
    }
    if (schemaFolders.contains(path)
        || (table.isEmpty() && table.hasOtherFolders() && holdsTables(path))) {
      throw bothTableAndSchema(path);
    }
    return table;
  }

  /** The first look spares a listing of a whole schema. */
  private boolean isTable(String path) {
    return folder.children(path).stream().anyMatch(FolderView::isOfTable)
        && !folder.list(path).isEmpty();
  }

  private boolean holdsTables(String path) {
    return folder.children(path).stream()
        .filter(FolderView::mayBeTable)
        .anyMatch(child -> isTable(path + child));
  }

  private LoadException bothTableAndSchema(String path) {
    return new LoadException(
        ErrorCode.TABLE_EXISTS,
        "%s would be the folder of both a table and a schema, whose rows readers would mix; choose another name with --table"
            .formatted(Texts.printable(folder.locate(path).toString())));
  }
}
