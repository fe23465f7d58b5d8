package dev.waybill.jdbc.lock;

import java.sql.SQLException;
import java.time.Duration;

/** The locks of one holder. They end when it is closed, or with its process. */
public interface NamedLocks extends AutoCloseable {
  /**
   * Takes a lock, and returns false if another holder keeps it for longer than the wait.
   *
   * @param name of at most 64 lower-case letters, digits, underscores and hyphens
   */
  boolean acquire(String name, Duration wait) throws SQLException;

  @Override
  default void close() {}
}
