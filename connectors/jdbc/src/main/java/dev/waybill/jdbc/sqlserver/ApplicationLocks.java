package dev.waybill.jdbc.sqlserver;

import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.time.Duration;

/** A session's application locks, which the server frees when its connection ends. */
record ApplicationLocks(JdbcSession session) implements NamedLocks {
  /** The procedure's result when the wait has timed out. Lower ones are errors. */
  private static final int TIMED_OUT = -1;

  @Override
  public boolean acquire(String name, Duration wait) throws SQLException {
    long result = session.number(query(name, wait));
    if (result < TIMED_OUT) {
      throw new SQLException("sp_getapplock failed with the code " + result);
    }
    return result != TIMED_OUT;
  }

  static String query(String name, Duration wait) {
    return "DECLARE @result int; EXEC @result = sys.sp_getapplock @Resource = N'%s', @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = %s; SELECT @result"
        .formatted(name, wait.toMillis());
  }
}
