package dev.waybill.ducklake.catalog;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Pause;
import dev.waybill.api.net.WaitNotice;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.sqlite.BusyHandler;

/** Waits for a SQLite file's lock. SQLite's own timeout says nothing and heeds no cancellation. */
final class SqliteLockWait extends BusyHandler {
  private static final int GIVE_UP = 0;
  private static final int TRY_AGAIN = 1;
  private static final long PAUSE_MILLIS = 20;

  private final Path file;
  private final Duration longest;
  private final Cancellation cancellation;
  private WaitNotice notice = newNotice();
  private long start;

  private SqliteLockWait(Path file, Duration longest, Cancellation cancellation) {
    this.file = file;
    this.longest = longest;
    this.cancellation = cancellation;
  }

  static void install(Connection connection, Path file, Duration longest, Cancellation cancellation)
      throws SQLException {
    setHandler(connection, new SqliteLockWait(file, longest, cancellation));
  }

  private static WaitNotice newNotice() {
    return new WaitNotice("the lake's catalog");
  }

  @Override
  protected int callback(int earlierCalls) {
    if (earlierCalls == 0) {
      start = System.nanoTime();
      notice = newNotice();
    }
    if (cancellation.isCancelled() || System.nanoTime() - start > longest.toNanos()) {
      return GIVE_UP;
    }
    notice.stillWaiting(file + " is locked by another connection");
    return Pause.upTo(PAUSE_MILLIS) ? TRY_AGAIN : GIVE_UP;
  }
}
