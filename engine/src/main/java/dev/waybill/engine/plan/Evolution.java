package dev.waybill.engine.plan;

import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code --evolve} for one table. New columns are added at once. A column is widened only once a
 * value has not fitted it, since a source's type often has more room than its values need.
 */
public final class Evolution implements Serializable {
  /** A value did not fit its column; the load starts again with that column wider. */
  public static final class TooNarrowException extends RuntimeException {
    public final String column;

    TooNarrowException(String column) {
      super(null, null, false, false);
      this.column = column;
    }
  }

  private final Set<String> tooNarrow = new HashSet<>();
  private final Set<String> settled = new HashSet<>();

  /** Throws {@link TooNarrowException} unless the column has had its chance to widen. */
  public synchronized void noteRefusal(String column) {
    if (!settled.contains(UniqueNames.fold(column))) {
      tooNarrow.add(UniqueNames.fold(column));
      throw new TooNarrowException(column);
    }
  }

  /** Takes over what an earlier run of the same load has found out. */
  synchronized void knowTooNarrow(List<String> columns) {
    columns.forEach(column -> tooNarrow.add(UniqueNames.fold(column)));
  }

  /** The table as its source should see it: a column that may widen does not dictate a type. */
  synchronized ExistingTable loosened(ExistingTable table) {
    return new ExistingTable(
        table.name(),
        table.columns().stream()
            .map(
                column -> {
                  DataType type = column.type();
                  return type == null || !tooNarrow.contains(UniqueNames.fold(column.name()))
                      ? column
                      : new ExistingColumn(
                          column.name(),
                          column.typeName(),
                          type.kind() == TypeKind.VARCHAR ? DataType.VARCHAR : null,
                          column.filling());
                })
            .toList(),
        table.primaryKey());
  }

  /**
   * The changes that let a table take these columns, which bear their names in the target.
   *
   * @return null if a column turned out to have no wider type, so that the source must plan again
   */
  synchronized @Nullable List<ColumnChange> changes(ExistingTable table, List<Column> columns) {
    Map<String, ExistingColumn> existing =
        table.columns().stream().collect(Collectors.toMap(ExistingColumn::name, column -> column));
    List<ColumnChange> changes = new ArrayList<>();
    Set<String> widened = new HashSet<>();
    for (Column column : columns) {
      ExistingColumn old = existing.get(column.name());
      if (old == null) {
        changes.add(new ColumnChange(ColumnChange.Kind.ADD, column.name(), column.type()));
      } else if (old.type() != null && tooNarrow.contains(UniqueNames.fold(column.name()))) {
        DataType wider = CommonType.widened(old.type(), column.type());
        if (wider != null) {
          changes.add(new ColumnChange(ColumnChange.Kind.WIDEN, column.name(), wider));
          widened.add(UniqueNames.fold(column.name()));
        }
      }
    }
    settled.addAll(tooNarrow);
    return tooNarrow.retainAll(widened) ? null : changes;
  }
}
