package dev.waybill.kit.file.resume;

import dev.waybill.api.TableName;
import dev.waybill.api.run.DigestText;
import java.nio.file.Path;
import java.util.function.Function;

/**
 * Where a target keeps splits: one folder on this machine for each table.
 *
 * @param root holds the folders, and need not exist. On the tables' own disk, kept files need no
 *     copy
 * @param prefix what the names of this target's folders start with, and those of no other's
 * @param tableKey the same text for each spelling of a table's name
 */
public record KeptFolders(Path root, String prefix, Function<TableName, String> tableKey) {
  Path of(TableName table) {
    return root.resolve(prefix + DigestText.digest(tableKey.apply(table)));
  }
}
