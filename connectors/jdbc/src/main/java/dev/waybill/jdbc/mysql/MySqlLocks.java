package dev.waybill.jdbc.mysql;

import dev.waybill.api.TableName;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.JdbcStageNames;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** A session's named locks, which the server frees when its connection ends. */
record MySqlLocks(JdbcSession session) implements NamedLocks {
  @Override
  public boolean acquire(String name, Duration wait) throws SQLException {
    return session.number("SELECT GET_LOCK('%s', %s)".formatted(name, wait.toSeconds())) == 1;
  }

  /** Takes the lock that shows this load to be alive, and drops the stages of those without one. */
  void dropDeadStages(MySql database, List<TableName> tables) throws SQLException {
    acquire(lockOf(database.context().loadId()), Duration.ZERO);
    for (TableName table : tables) {
      String owner = JdbcStageNames.loadId(table.name());
      if (owner != null && session.number("SELECT IS_FREE_LOCK(?)", lockOf(owner)) == 1) {
        try {
          session.execute("DROP TABLE IF EXISTS " + database.quote(table));
        } catch (SQLException e) {
          // Another user's, who will clear it.
        }
      }
    }
  }

  private static String lockOf(String loadId) {
    return "waybill_" + loadId;
  }
}
