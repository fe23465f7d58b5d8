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

  boolean isCurrent() throws SQLException;

  /** Marks a transaction by a query whose value changes when the transaction ends. */
  static TransactionMark ofValue(Session session, String query) throws SQLException {
    String value = session.text(query);
    return () -> session.text(query).equals(value);
  }

  /** Marks a transaction by a savepoint, which can be released only while the transaction lasts. */
  static TransactionMark ofSavepoint(Session session) throws SQLException {
    Connection connection = session.connection();
    return new TransactionMark() {
      private Savepoint savepoint = connection.setSavepoint();

      @Override
      public boolean isCurrent() throws SQLException {
        try {
          connection.releaseSavepoint(savepoint);
        } catch (SQLException e) {
          if (session.isLost(e)) {
            throw e;
          }
          return false;
        }
        savepoint = connection.setSavepoint();
        return true;
      }
    };
  }
}
