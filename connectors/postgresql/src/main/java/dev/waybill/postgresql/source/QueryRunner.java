package dev.waybill.postgresql.source;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.decode.CopyRows;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a scan's statements run. All of them see the same rows. */
public interface QueryRunner {
  /** The rows of a COPY. */
  interface RowStream extends AutoCloseable {
    static RowStream of(CopyRows rows) {
      Iterator<CopyRows> left = List.of(rows).iterator();
      return () -> left.hasNext() ? left.next() : null;
    }

    /** The next rows, which hold until the next call, or null at the end. */
    @Nullable CopyRows next();

    @Override
    default void close() {}
  }

  /**
   * Runs statements that plan a scan.
   *
   * @param subject what is being read, for messages
   */
  <T> T call(String subject, PgSession.Work<T> work);

  /** Starts a query. Thread-safe; it may wait until another stream is closed. */
  RowStream open(String subject, String query, CopyFormat format, Consumer<String> notices);

  /** The same view for other processes; null if they cannot have it. */
  default @Nullable ExportedSnapshot shared() {
    return null;
  }
}
