package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.dialect.ForeignKey;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks a driver's metadata about a table's keys. */
final class TableKeys {
  private TableKeys() {}

  /** The answer to {@link TargetDialect#cascadesTo}. */
  static List<TableName> cascading(JdbcSession session, @Nullable String schema, String table)
      throws SQLException {
    Connection connection = session.connection();
    List<TableName> children = new ArrayList<>();
    try (ResultSet row =
        connection.getMetaData().getExportedKeys(connection.getCatalog(), schema, table)) {
      while (row.next()) {
        String itsSchema = row.getString("FKTABLE_SCHEM");
        TableName child =
            new TableName(
                Objects.equals(itsSchema, schema) ? null : itsSchema,
                row.getString("FKTABLE_NAME"));
        boolean own = child.equals(new TableName(null, table));
        int rule = row.getInt("DELETE_RULE");
        if (!own
            && rule != DatabaseMetaData.importedKeyNoAction
            && rule != DatabaseMetaData.importedKeyRestrict) {
          children.add(child);
        }
      }
    }
    return children;
  }

  /**
   * The foreign keys among some tables. A parent is known by its name without a schema: mistaking
   * one for another can only change an order that did not matter.
   */
  static List<ForeignKey> among(JdbcSession session, List<TableName> tables) throws SQLException {
    Connection connection = session.connection();
    DatabaseMetaData catalogue = connection.getMetaData();
    List<ForeignKey> keys = new ArrayList<>();
    for (TableName child : tables) {
      String schema = child.schema();
      // What MySQL calls a schema, its driver calls a catalogue.
      List<String> names =
          RowReader.readAll(
              schema != null && !catalogue.supportsSchemasInTableDefinitions()
                  ? catalogue.getImportedKeys(schema, null, child.name())
                  : catalogue.getImportedKeys(connection.getCatalog(), schema, child.name()),
              row -> row.getString("PKTABLE_NAME"));
      for (TableName parent : tables) {
        if (names.stream().anyMatch(parent.name()::equalsIgnoreCase)) {
          keys.add(new ForeignKey(child, parent, null));
        }
      }
    }
    return keys;
  }

  /** Whether another table has a foreign key to this one. */
  static boolean isReferredTo(JdbcSession session, @Nullable String schema, String table)
      throws SQLException {
    return children(session, schema, table).stream()
        .anyMatch(child -> !child.equalsIgnoreCase(table));
  }

  /** The names of the tables that have a foreign key to this one, which may be among them. */
  static List<String> children(JdbcSession session, @Nullable String schema, String table)
      throws SQLException {
    Connection connection = session.connection();
    return RowReader.readAll(
        connection.getMetaData().getExportedKeys(connection.getCatalog(), schema, table),
        row -> row.getString("FKTABLE_NAME"));
  }

  /** The answer to {@link TargetDialect#primaryKey}. */
  static List<String> primaryKey(JdbcSession session, @Nullable String schema, String table)
      throws SQLException {
    Connection connection = session.connection();
    return RowReader.readAll(
            connection.getMetaData().getPrimaryKeys(connection.getCatalog(), schema, table),
            row -> Map.entry(row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME")))
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }
}
