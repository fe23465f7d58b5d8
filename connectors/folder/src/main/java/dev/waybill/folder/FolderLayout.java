package dev.waybill.folder;

import dev.waybill.api.TableName;
import dev.waybill.files.disk.FolderNames;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where in a folder each table's files go.
 *
 * @param above the folders above those of the schemas
 * @param run the name of a folder for this load alone, inside each table's; null for none
 */
record FolderLayout(List<String> above, @Nullable String run) {
  static final FolderLayout PLAIN = new FolderLayout(List.of(), null);

  List<String> steps(TableName table) {
    List<String> steps = new ArrayList<>(above);
    if (table.schema() != null) {
      steps.add(FolderNames.of(table.schema()));
    }
    steps.add(FolderNames.of(table.name()));
    if (run != null) {
      steps.add(run);
    }
    return steps;
  }
}
