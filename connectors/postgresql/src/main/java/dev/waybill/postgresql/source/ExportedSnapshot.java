package dev.waybill.postgresql.source;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.copy.CopyOutStatement;
import dev.waybill.postgresql.decode.CopyRows;
import java.io.Serializable;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * An exported snapshot, which any process can read for as long as its exporter holds it.
 *
 * @param joining the statements that begin a transaction in it
 */
record ExportedSnapshot(ConnectionSettings settings, String joining) implements Serializable {
  /** Reads a query through a connection of its own. */
  QueryRunner.RowStream open(String subject, String query, LoadContext context) {
    PgSession session = PgSession.open(settings, context, joining, PgSession.PATIENCE);
    Cancellation.Registration cancelling = context.cancellation().onCancel(session::abort);
    return new QueryRunner.RowStream() {
      private @Nullable CopyOutStatement rows;
      private boolean closed;

      @Override
      public @Nullable CopyRows next() {
        try {
          if (rows == null) {
            rows = new CopyOutStatement(session, query, CopyFormat.BINARY);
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
