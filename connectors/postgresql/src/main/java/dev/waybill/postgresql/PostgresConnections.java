package dev.waybill.postgresql;

import dev.waybill.api.Location;
import java.sql.Connection;
import java.sql.SQLException;

/** Plain connections, for those who keep tables of their own in PostgreSQL. */
public final class PostgresConnections {
  private PostgresConnections() {}

  /** Connects as a load would, with the URL completed from the environment. */
  public static Connection open(Location location) {
    ConnectionSettings settings = ConnectionSettings.of(location, System.getenv());
    try {
      return settings.connect();
    } catch (SQLException e) {
      throw ServerErrors.ofConnecting(settings, e);
    }
  }
}
