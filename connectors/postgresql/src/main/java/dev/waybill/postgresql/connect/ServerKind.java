package dev.waybill.postgresql.connect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What {@code target_session_attrs} asks of a server. The driver takes read-only for standby. */
enum ServerKind {
  ANY("true"),
  READ_WRITE("current_setting('transaction_read_only') = 'off'"),
  READ_ONLY("current_setting('transaction_read_only') = 'on'"),
  PRIMARY("NOT pg_is_in_recovery()"),
  STANDBY("pg_is_in_recovery()");

  private static final String PARAMETER = "target_session_attrs";

  private final String condition;

  ServerKind(String condition) {
    this.condition = condition;
  }

  /** The kinds to look for, the best first. The driver's names are understood too. */
  static List<ServerKind> wanted(ConnectionParameters parameters) {
    return switch (parameters.get(PARAMETER, "any")) {
      case "any" -> List.of(ANY);
      case "read-write" -> List.of(READ_WRITE);
      case "read-only" -> List.of(READ_ONLY);
      case "primary", "master" -> List.of(PRIMARY);
      case "standby", "secondary", "slave" -> List.of(STANDBY);
      case "prefer-standby", "preferSecondary", "preferSlave" -> List.of(STANDBY, ANY);
      case "preferPrimary" -> List.of(PRIMARY, ANY);
      default ->
          throw parameters.refusal(
              PARAMETER,
              "is not valid; give any, read-write, read-only, primary, standby or prefer-standby");
    };
  }

  void require(Connection connection) throws SQLException {
    if (this == ANY) {
      return;
    }
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT " + condition)) {
      if (!result.next() || !result.getBoolean(1)) {
        throw new SQLException("no server is of the kind that " + PARAMETER + " names", "08001");
      }
    }
  }
}
