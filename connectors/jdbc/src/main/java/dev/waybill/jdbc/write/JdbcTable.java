package dev.waybill.jdbc.write;

import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.type.JdbcColumn;
import java.util.List;

/**
 * Where one table's rows go, and as what.
 *
 * @param name as the target spells it
 * @param columns those that are written, in the order of the plan's
 */
public record JdbcTable(TableName name, List<JdbcColumn> columns, TablePlan plan) {
  public TableRequest request() {
    return plan.request();
  }

  public boolean isNew() {
    return request().existing() == null;
  }

  /** Whether the rows go to a scratch table, which has {@link RepeatingDialect#MARK} too. */
  public boolean merges() {
    return !isNew() && request().mode() == Mode.MERGE;
  }

  public List<String> columnNames() {
    return columns.stream().map(JdbcColumn::name).toList();
  }

  public DataType delivered(int column) {
    return plan.columns().get(column).delivered();
  }

  String cannotLoad() {
    return "cannot load table " + name;
  }
}
