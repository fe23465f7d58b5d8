package dev.waybill.testkit;

import java.sql.Connection;
import java.sql.SQLException;

/** A fresh, empty database to read from, with a way to fill it that shares no code with Waybill. */
public interface TestSource {
  /** What to give to {@code waybill load}. */
  String location();

  /** Opens a connection that may write and commits each statement. The caller closes it. */
  Connection connect() throws SQLException;

  /** A name as this database quotes it. */
  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Whether another connection can write to the database while it is being read. */
  default boolean takesConcurrentWrites() {
    return true;
  }
}
