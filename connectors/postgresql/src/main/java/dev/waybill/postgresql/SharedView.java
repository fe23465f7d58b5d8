package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import java.io.Serializable;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * An exported snapshot, which any process can read for as long as its exporter holds it.
 *
 * @param joining the statements that begin a transaction in it
 */
record SharedView(ConnectionSettings settings, String joining) implements Serializable {
  /** Reads a query through a connection of its own. */
  Reads.RowStream open(String subject, String query, LoadContext context) {
    Session session = Session.open(settings, context, joining, Session.PATIENCE);
    Cancellation.Registration cancelling = context.cancellation().onCancel(session::abort);
    return new Reads.RowStream() {
      private @Nullable CopyRows rows;
      private boolean closed;

      @Override
      public byte @Nullable [] next() {
        try {
          if (rows == null) {
            rows = new CopyRows(session, query);
          }
          return rows.next();
        } catch (SQLException e) {
          throw SourceErrors.of(subject, e);
        }
      }

      @Override
      public void close() {
        if (closed) {
          return;
        }
        closed = true;
        cancelling.close();
        if (rows != null && rows.hasEnded()) {
          session.close();
        } else {
          session.abort();
        }
      }
    };
  }
}
