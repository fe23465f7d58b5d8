package dev.waybill.api.target;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * How a target will load a table.
 *
 * @param columns one for each column of the request, in its order
 * @param statements the DDL, as the user would write it
 */
public record TablePlan(
    TableRequest request,
    List<ColumnMapping> columns,
    List<String> statements,
    List<String> notices)
    implements Serializable {

  public List<String> columnNames() {
    return columns.stream().map(ColumnMapping::name).toList();
  }

  /** One of the columns, which the target may spell in another letter case. */
  public String columnName(String column) {
    return columnNames().stream().filter(column::equalsIgnoreCase).findFirst().orElseThrow();
  }

  /** Whether the staged rows end with {@link Write.Merge#ABSENT}. */
  public boolean marksAbsent() {
    return request.write() instanceof Write.Merge merge && merge.hasMarks();
  }

  /** What a writer is given: the columns, and after them those that are not stored. */
  public List<ColumnMapping> stagedColumns() {
    if (!marksAbsent()) {
      return columns;
    }
    List<ColumnMapping> staged = new ArrayList<>(columns);
    staged.add(ColumnMapping.unchanged(Write.Merge.ABSENT, DataType.VARCHAR));
    return staged;
  }

  /** The {@link #stagedColumns} in the types in which they are delivered. */
  public List<Column> deliveredColumns() {
    return stagedColumns().stream()
        .map(column -> Column.of(column.name(), column.delivered()))
        .toList();
  }
}
