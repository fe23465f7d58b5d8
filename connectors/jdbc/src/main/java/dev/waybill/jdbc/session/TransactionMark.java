package dev.waybill.jdbc.session;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;

/**
 * Tells whether a session is still in the transaction that it was marked in. A server may end one
 * at an error and carry on in the next, and a driver or proxy may reconnect without a word.
 */
public interface TransactionMark {
  /** For a database that cannot be asked. */
  TransactionMark NONE = () -> true;

  /** False if the transaction is known to have ended. Leaves it and its savepoints as they are. */
  boolean isCurrent() throws SQLException;

  /** The last check, which may use the mark up. */
  default boolean hasLasted() throws SQLException {
    return isCurrent();
  }

  /** Marks a transaction by a query whose value changes when the transaction ends. */
  static TransactionMark ofValue(JdbcSession session, String query) throws SQLException {
    String value = session.text(query);
    return () -> session.text(query).equals(value);
  }

  /**
   * Marks a transaction by a savepoint, which can be released only while the transaction lasts. It
   * tells only at the end: releasing it drops all later savepoints, and MariaDB sets no new one
   * once the transaction has touched an Aria table.
   */
  static TransactionMark ofSavepoint(JdbcSession session) throws SQLException {
    Connection connection = session.connection();
    Savepoint savepoint = connection.setSavepoint();
    return new TransactionMark() {
      @Override
      public boolean isCurrent() {
        return true;
      }

      @Override
      public boolean hasLasted() throws SQLException {
        try {
          connection.releaseSavepoint(savepoint);
        } catch (SQLException e) {
          if (session.isLost(e)) {
            throw e;
          }
          return false;
        }
        return true;
      }
    };
  }
}
