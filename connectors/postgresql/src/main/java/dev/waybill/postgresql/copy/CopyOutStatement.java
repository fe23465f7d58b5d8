package dev.waybill.postgresql.copy;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.decode.CopyRows;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/** A running COPY of a query. Its session is busy until the rows have ended. */
public final class CopyOutStatement {
  /** The signature, the flags and the length of an extension. */
  private static final int HEADER_BYTES = 19;

  private final boolean binary;
  private final CopyOut copy;
  private final CopyMessages messages;
  private final CopyRows rows = new CopyRows();
  private boolean started;
  private boolean ended;
  private long count;

  /** Returns once the server has the query's locks. */
  public CopyOutStatement(PgSession session, String query, CopyFormat format) throws SQLException {
    binary = format == CopyFormat.BINARY;
    messages = new CopyMessages(session.connection());
    copy = session.copyOut(query, format.name());
  }

  /**
   * At least one further row, or null once the server has confirmed their number. The rows hold
   * until the next call.
   */
  public @Nullable CopyRows next() throws SQLException {
    rows.clear();
    while (!ended && !rows.isFull()) {
      if (!(started && messages.readRows(rows))) {
        readThroughDriver();
      }
      if (binary && !ended && rows.removeTrailer()) {
        end(copy.readFromCopy() == null);
      }
    }
    count += rows.count();
    return rows.count() == 0 ? null : rows;
  }

  /** The server sends each row as one message, and a binary COPY's header with the first. */
  private void readThroughDriver() throws SQLException {
    byte[] message = copy.readFromCopy();
    if (message == null) {
      end(!binary);
      return;
    }
    int header =
        binary && !started
            ? HEADER_BYTES + ByteBuffer.wrap(message).getInt(HEADER_BYTES - Integer.BYTES)
            : 0;
    started = true;
    rows.add(message, header, message.length);
  }

  private void end(boolean expected) throws SQLException {
    if (!expected || copy.getHandledRowCount() != count + rows.count()) {
      throw new SQLException("the server's count of rows differs from those that arrived", "08P01");
    }
    ended = true;
  }

  public boolean hasEnded() {
    return ended;
  }

  /** Stops the query, which may fail its transaction, and frees the session. */
  public void stop(PgSession session) throws SQLException {
    if (copy.isActive()) {
      session.cancel();
      try {
        while (copy.readFromCopy() != null) {
          count++;
        }
      } catch (SQLException e) {
        if (ServerErrors.meansConnectionLost(e)) {
          throw e;
        }
      }
    }
  }
}
