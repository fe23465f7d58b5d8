package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.kit.sql.dialect.TableWork;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A planned table.
 *
 * @param name as the target spells it
 * @param columns those that a writer is given: one for each of the plan's staged columns
 * @param alterations the statements for each of the request's changes that needs any
 */
public record JdbcTable(
    TableName name,
    List<JdbcColumn> columns,
    TablePlan plan,
    Map<ColumnChange, List<String>> alterations) {
  public TableRequest request() {
    return plan.request();
  }

  public TableWork work() {
    return TableWork.of(request());
  }

  boolean isNew() {
    return request().existing() == null;
  }

  public List<String> columnNames() {
    return columns.stream().map(JdbcColumn::name).toList();
  }

  /** The columns that the table itself gets. */
  public List<JdbcColumn> storedColumns() {
    return columns.subList(0, plan.columns().size());
  }

  /** A column by its name in the request. */
  public JdbcColumn column(String requested) {
    return columns.get(request().columns().stream().map(Column::name).toList().indexOf(requested));
  }

  public DataType delivered(int column) {
    return column < plan.columns().size()
        ? plan.columns().get(column).delivered()
        : DataType.VARCHAR;
  }

  String cannotLoad() {
    return "cannot load table " + name;
  }

  /** Whether rows are looked up by the primary key of a table that exists. */
  public boolean looksUpByPrimaryKey() {
    ExistingTable existing = request().existing();
    return existing != null
        && Set.copyOf(existing.primaryKey()).equals(Set.copyOf(work().lookupKey()));
  }
}
