package dev.waybill.jdbc.generic;

import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.source.View;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.JdbcListedTable;
import dev.waybill.jdbc.read.ListedColumn;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.read.StandardTypes;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads by the driver's metadata, at the best isolation level that it offers. */
public final class GenericSource implements SourceDialect {
  private static final Set<String> TABLE_TYPES =
      Set.of("TABLE", "BASE TABLE", "VIEW", "MATERIALIZED VIEW");

  private final GenericDatabase database;

  public GenericSource(GenericDatabase database) {
    this.database = database;
  }

  @Override
  public JdbcDatabase database() {
    return database;
  }

  @Override
  public @Nullable String defaultSchema(JdbcSession session) throws SQLException {
    return session.connection().getSchema();
  }

  @Override
  public boolean readsEverySchema() {
    return false;
  }

  @Override
  public List<JdbcListedTable> tables(JdbcSession session, boolean everySchema)
      throws SQLException {
    Connection connection = session.connection();
    String schema = everySchema ? null : defaultSchema(session);
    List<JdbcListedTable> tables = new ArrayList<>();
    try (ResultSet row =
        connection.getMetaData().getTables(connection.getCatalog(), schema, "%", null)) {
      while (row.next()) {
        TableName name = new TableName(row.getString("TABLE_SCHEM"), row.getString("TABLE_NAME"));
        String type = row.getString("TABLE_TYPE");
        if (TABLE_TYPES.contains(type)
            && (schema == null || schema.equals(name.schema()))
            && !"INFORMATION_SCHEMA".equalsIgnoreCase(name.schema())) {
          tables.add(
              new JdbcListedTable(name, type.endsWith("VIEW"), 0, row.getString("REMARKS"), null));
        }
      }
    }
    return tables;
  }

  @Override
  public List<ListedColumn> columns(JdbcSession session, List<TableName> tables)
      throws SQLException {
    Connection connection = session.connection();
    DatabaseMetaData metadata = connection.getMetaData();
    Map<TableName, Map<String, Integer>> keys = new HashMap<>();
    Set<@Nullable String> schemas = new HashSet<>();
    for (TableName table : tables) {
      schemas.add(table.schema());
      keys.put(
          table,
          RowReader.readAll(
                  metadata.getPrimaryKeys(connection.getCatalog(), table.schema(), table.name()),
                  row -> Map.entry(row.getString("COLUMN_NAME"), row.getInt("KEY_SEQ")))
              .stream()
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
    Set<ListedColumn> columns = new LinkedHashSet<>();
    for (String schema : schemas) {
      columns.addAll(
          RowReader.readAll(
              metadata.getColumns(connection.getCatalog(), schema, "%", "%"),
              row -> {
                TableName table =
                    new TableName(row.getString("TABLE_SCHEM"), row.getString("TABLE_NAME"));
                String name = row.getString("COLUMN_NAME");
                return new ListedColumn(
                    table,
                    name,
                    row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls,
                    row.getString("REMARKS"),
                    keys.getOrDefault(table, Map.of()).getOrDefault(name, 0));
              }));
    }
    return List.copyOf(columns);
  }

  @Override
  public View begin(JdbcSession session, List<TableName> tables) throws SQLException {
    Connection connection = session.connection();
    DatabaseMetaData metadata = connection.getMetaData();
    boolean consistent =
        metadata.supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE);
    if (consistent) {
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    }
    try {
      connection.setReadOnly(true);
    } catch (SQLException e) {
      // Only a hint, which some drivers refuse. The transaction is rolled back in any case.
    }
    if (metadata.supportsTransactions()) {
      connection.setAutoCommit(false);
    }
    return new View(
        false,
        consistent
            ? null
            : "the driver offers no serializable transactions, so rows that change during the load may not be of one moment");
  }

  @Override
  public List<Decoding> decodings(ResultColumn column) {
    return switch (column.typeName()) {
      case "UUID" -> StandardTypes.uuid();
      case "JSON" -> StandardTypes.text(DataType.JSON);
      // Its precision counts digits wherever the point is.
      case "DECFLOAT" -> StandardTypes.unsizedNumber();
      default -> StandardTypes.decodings(column);
    };
  }
}
