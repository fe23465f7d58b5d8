package dev.waybill.ducklake.catalog;

import dev.waybill.api.Cancellation;
import dev.waybill.api.net.WaitNotice;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.sqlite.BusyHandler;

/** Waits for a SQLite file's lock. SQLite's own timeout says nothing and heeds no cancellation. */
final class SqliteLockWait extends BusyHandler {
  private static final int GIVE_UP = 0;
  private static final int TRY_AGAIN = 1;

  private final Path file;
  private final RetryPolicy policy;
  private final Cancellation cancellation;
  private WaitNotice notice = newNotice();
  private Attempts attempts;

  private SqliteLockWait(Path file, Duration longest, Cancellation cancellation) {
    this.file = file;
    policy = RetryPolicy.lock(longest);
    attempts = policy.beginUncancellable();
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
      attempts = policy.beginUncancellable();
      notice = newNotice();
    }
    // Nothing may be thrown through SQLite, so its caller reports a cancellation.
    return !cancellation.isCancelled()
            && attempts.again(notice, file + " is locked by another connection")
        ? TRY_AGAIN
        : GIVE_UP;
  }
}
