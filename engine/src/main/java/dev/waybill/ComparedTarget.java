package dev.waybill;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.engine.request.Connectors;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A target as the planner of a comparison sees it: its tables must exist, and take any type. */
record ComparedTarget(Target target, Location location, LoadContext context) implements Target {
  @Override
  public @Nullable String schemaOf(String table) {
    return target.schemaOf(table);
  }

  @Override
  public int maxNameBytes() {
    return target.maxNameBytes();
  }

  @Override
  public TableName localName(TableName name) {
    return target.localName(name);
  }

  @Override
  public @Nullable TableName onlyTable() {
    return target.onlyTable();
  }

  private ExistingTable read(TableName name) {
    try (Source stored = openTable(name, List.of())) {
      ReadRequest request =
          new ReadRequest(null, null, Map.of(), Map.of(), ReadRequest.Evidence.SAMPLE);
      return new ExistingTable(
          name,
          stored.tables().get(0).plan(request).columns().stream()
              .map(
                  column ->
                      new ExistingColumn(
                          column.name(),
                          column.type().toString(),
                          null,
                          ExistingColumn.Filling.OPTIONAL))
              .toList());
    }
  }

  @Override
  public ExistingTable describe(TableName name) {
    ExistingTable table = target.isKnownOnlyByReading(name) ? read(name) : target.describe(name);
    if (table == null) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "%s has no table %s to compare with%s; name it with --table"
              .formatted(location, name, Connectors.tableHint(location, name, context)));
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

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return target.openTable(table, withChildren);
  }
}
