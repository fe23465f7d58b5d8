package dev.waybill.duckdb.dialect;

import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.ForeignKey;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What a load's transaction does alike in every database that speaks DuckDB's SQL. */
public abstract class DuckDbTransaction implements DatabaseTransaction {
  private final SqlConnection connection;
  private final String catalog;
  private final DuckDbCatalog contents;

  protected DuckDbTransaction(SqlConnection connection, String catalog, DuckDbCatalog contents) {
    this.connection = connection;
    this.catalog = catalog;
    this.contents = contents;
  }

  /** A foreign key stays within its schema. */
  @Override
  public List<ForeignKey> foreignKeys(List<TableName> tables) {
    Map<TableName, TableName> byKey = new HashMap<>();
    tables.forEach(table -> byKey.put(DuckDbCatalog.key(table), table));
    List<ForeignKey> keys = new ArrayList<>();
    connection.forEach(
        "SELECT schema_name, table_name, referenced_table FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY' AND database_name = "
            + DuckDbSql.literal(catalog),
        row -> {
          TableName child =
              byKey.get(DuckDbCatalog.key(new TableName(row.getString(1), row.getString(2))));
          TableName parent =
              byKey.get(DuckDbCatalog.key(new TableName(row.getString(1), row.getString(3))));
          if (child != null && parent != null) {
            keys.add(new ForeignKey(child, parent, null));
          }
        });
    return keys;
  }

  /** None is emptied ahead, as the new rows may be read from these very tables. */
  @Override
  public Map<TableName, Long> emptyTogether(
      List<TableName> childrenFirst, ToLongFunction<TableName> deleteAll) {
    return Map.of();
  }

  @Override
  public boolean mayHaveKeptSplits() {
    return DuckDbKeptTables.mayBeIn(contents);
  }

  @Override
  public void addView(TableName name, View view, Mode mode) {
    contents.requireRoomForView(name, mode);
    DuckDbDdl.view(catalog, name, view).forEach(connection::execute);
  }

  @Override
  public NewSqlTable newTable(TablePlan plan) {
    return table(plan);
  }

  @Override
  public ExistingSqlTable existingTable(TablePlan plan) {
    return table(plan);
  }

  protected abstract DuckDbTable table(TablePlan plan);
}
