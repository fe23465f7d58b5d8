package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.target.ColumnMapping;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import java.util.List;

/** A target as the planner of a comparison sees it: its tables must exist, and take any type. */
record ComparedTarget(Target target, Location location) implements Target {
  @Override
  public int maxNameBytes() {
    return target.maxNameBytes();
  }

  @Override
  public TableName localName(TableName name) {
    return target.localName(name);
  }

  @Override
  public ExistingTable describe(TableName name) {
    ExistingTable table = target.describe(name);
    if (table == null) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "%s has no table %s to compare with; name it with --table".formatted(location, name));
    }
    return new ExistingTable(
        table.name(),
        table.columns().stream()
            .map(
                column ->
                    new ExistingColumn(
                        column.name(),
                        column.typeName(),
                        column.type(),
                        ExistingColumn.Filling.OPTIONAL))
            .toList());
  }

  @Override
  public TablePlan plan(TableRequest request) {
    return new TablePlan(
        request,
        request.columns().stream()
            .map(column -> ColumnMapping.unchanged(column.name(), column.type()))
            .toList(),
        List.of(),
        List.of());
  }

  @Override
  public Transaction begin() {
    throw new UnsupportedOperationException("a comparison writes nothing");
  }

  @Override
  public void close() {}
}
