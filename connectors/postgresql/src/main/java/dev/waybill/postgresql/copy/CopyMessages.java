package dev.waybill.postgresql.copy;

import dev.waybill.postgresql.decode.CopyRows;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/**
 * Takes the rows of a running COPY from the driver's stream. The driver's own method takes locks
 * and makes an array for each row, which costs more than decoding it. Every other message is left
 * to the driver, and so are the rows if a version of it keeps its stream elsewhere.
 */
final class CopyMessages {
  private static final int COPY_DATA = 'd';

  private final @Nullable PGStream stream;

  CopyMessages(Connection connection) throws SQLException {
    stream = streamOf(connection.unwrap(BaseConnection.class));
  }

  private static @Nullable PGStream streamOf(BaseConnection connection) {
    try {
      Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
      return field.trySetAccessible() ? (PGStream) field.get(connection.getQueryExecutor()) : null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /** Adds rows until they are full or another message comes, and returns whether it added any. */
  boolean readRows(CopyRows rows) throws SQLException {
    int before = rows.count();
    try {
      while (stream != null && !rows.isFull() && stream.peekChar() == COPY_DATA) {
        readRow(stream, rows);
      }
    } catch (IOException e) {
      throw new PSQLException(
          "Database connection failed when reading from copy", PSQLState.CONNECTION_FAILURE, e);
    }
    return rows.count() > before;
  }

  private static void readRow(PGStream stream, CopyRows rows) throws IOException {
    stream.receiveChar();
    int length = stream.receiveInteger4() - Integer.BYTES;
    if (length < 1) {
      throw new IOException("the server sent a row of " + length + " bytes");
    }
    int start = rows.add(length);
    stream.receive(rows.bytes(), start, length);
  }
}
