package dev.waybill.duckdb.dialect;

import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Answers questions about the existing tables of one transaction. DuckDB lists every table for each
 * look-up, so each question is asked once, for all of them.
 */
public final class CatalogListings {
  private final SqlConnection connection;
  private final String catalog;
  private final Map<String, Map<TableName, List<Object>>> answers = new HashMap<>();

  public CatalogListings(SqlConnection connection, String catalog) {
    this.connection = connection;
    this.catalog = catalog;
  }

  /**
   * One table's rows of a query.
   *
   * @param sql gives {@code database_name}, {@code schema_name} and {@code table_name} too
   * @param reader always the same for one query
   */
  @SuppressWarnings("unchecked")
  synchronized <T> List<T> of(TableName table, String sql, RowReader<T> reader) {
    return (List<T>)
        answers
            .computeIfAbsent(sql, query -> list(query, reader))
            .getOrDefault(DuckDbCatalog.key(table), List.of());
  }

  private Map<TableName, List<Object>> list(String sql, RowReader<?> reader) {
    Map<TableName, List<Object>> byTable = new HashMap<>();
    connection.forEach(
        "FROM (" + sql + ") WHERE database_name = " + DuckDbSql.literal(catalog),
        row -> byTable.computeIfAbsent(table(row), any -> new ArrayList<>()).add(reader.read(row)));
    return byTable;
  }

  private static TableName table(ResultSet row) throws SQLException {
    return DuckDbCatalog.key(
        new TableName(row.getString("schema_name"), row.getString("table_name")));
  }
}
