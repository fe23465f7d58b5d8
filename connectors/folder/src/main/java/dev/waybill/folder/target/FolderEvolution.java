package dev.waybill.folder.target;

import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.write.ParquetTypes;
import dev.waybill.folder.table.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@code --evolve} in a folder. Where a reader that matches columns by name and takes the widest
 * type gets every value, the old files stay as they are.
 */
final class FolderEvolution {
  private FolderEvolution() {}

  /** The table with the request's changes. */
  static StoredTable apply(StoredTable table, TableRequest request) {
    List<Column> columns = new ArrayList<>(table.columns());
    for (ColumnChange change : request.changes()) {
      DataType type = ParquetTypes.storable(change.type());
      Column old = StoredTable.find(columns, change.column());
      if (old == null) {
        columns.add(Column.of(change.column(), type));
      } else {
        columns.set(
            columns.indexOf(old),
            change.kind() == ColumnChange.Kind.ALLOW_NULL
                ? new Column(old.name(), old.type(), true, old.comment())
                : old.withType(type));
      }
    }
    return new StoredTable(
        columns, table.comment(), table.partitionBy(), table.partitionsInFiles());
  }

  /** Whether a column's new type differs in more than its size or its members. */
  static boolean needsRewrite(StoredTable before, StoredTable after) {
    return IntStream.range(0, before.columns().size())
        .anyMatch(i -> !isAlike(before.columns().get(i).type(), after.columns().get(i).type()));
  }

  private static boolean isAlike(DataType old, DataType wider) {
    boolean sameKind =
        old.kind() == wider.kind()
            || (old.kind().isInteger() && wider.kind().isInteger())
            || (old.kind().isFloatingPoint() && wider.kind().isFloatingPoint());
    return sameKind
        && old.scale() == wider.scale()
        && IntStream.range(0, old.members().size())
            .allMatch(i -> isAlike(old.members().get(i).type(), wider.members().get(i).type()));
  }
}
