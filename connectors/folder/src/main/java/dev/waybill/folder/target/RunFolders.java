package dev.waybill.folder.target;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.files.disk.FolderNames;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * For {@code --via}: each table's files go to a folder of this load's own, inside the table's.
 *
 * @param subPath the folders above those of the schemas
 * @param oldRows counts the rows that a table's new files take the place of
 */
public record RunFolders(List<String> subPath, String loadId, ToLongFunction<TableName> oldRows) {
  String folderOf(TableName table) {
    return subPath.stream().map(step -> step + "/").collect(joining())
        + FolderNames.of(table)
        + loadId
        + "/";
  }
}
