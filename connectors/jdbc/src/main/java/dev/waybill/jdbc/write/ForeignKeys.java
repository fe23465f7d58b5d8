package dev.waybill.jdbc.write;

import dev.waybill.jdbc.session.Session;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks a driver's metadata about foreign keys. */
public final class ForeignKeys {
  private ForeignKeys() {}

  /** Another table whose rows change when this one's are deleted, or null. */
  public static @Nullable String cascading(Session session, @Nullable String schema, String table)
      throws SQLException {
    Connection connection = session.connection();
    try (ResultSet row =
        connection.getMetaData().getExportedKeys(connection.getCatalog(), schema, table)) {
      while (row.next()) {
        boolean own =
            Objects.equals(row.getString("FKTABLE_SCHEM"), schema)
                && table.equals(row.getString("FKTABLE_NAME"));
        int rule = row.getInt("DELETE_RULE");
        if (!own
            && rule != DatabaseMetaData.importedKeyNoAction
            && rule != DatabaseMetaData.importedKeyRestrict) {
          return row.getString("FKTABLE_NAME");
        }
      }
    }
    return null;
  }
}
