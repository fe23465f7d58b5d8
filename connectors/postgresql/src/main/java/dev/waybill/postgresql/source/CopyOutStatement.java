package dev.waybill.postgresql.source;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.decode.CopyFrames;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** A running binary COPY of a query. Its session is busy until the rows have ended. */
public final class CopyOutStatement {
  private final CopyOut copy;
  private boolean started;
  private boolean ended;
  private long rows;

  /** Returns once the server has the query's locks. */
  public CopyOutStatement(PgSession session, String query) throws SQLException {
    copy = session.copyOut(query);
  }

  /** The next row, or null once the server has confirmed their number. */
  public byte @Nullable [] next() throws SQLException {
    if (ended) {
      return null;
    }
    byte[] message = copy.readFromCopy();
    if (!started && message != null) {
      started = true;
      message = CopyFrames.withoutHeader(message);
    }
    if (CopyFrames.isRow(message)) {
      rows++;
      return message;
    }
    if (message == null || copy.readFromCopy() != null || copy.getHandledRowCount() != rows) {
      throw new SQLException("the server's count of rows differs from those that arrived", "08P01");
    }
    ended = true;
    return null;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Stops the query, which may fail its transaction, and frees the session. */
  void stop(PgSession session) throws SQLException {
    if (copy.isActive()) {
      session.cancel();
      try {
        while (copy.readFromCopy() != null) {
          rows++;
        }
      } catch (SQLException e) {
        if (ServerErrors.meansConnectionLost(e)) {
          throw e;
        }
      }
    }
  }
}
