package dev.waybill.jdbc.sqlite;

import dev.waybill.jdbc.write.Bookkeeping;

/** Waybill's own tables in SQLite. */
final class SqliteBookkeeping implements Bookkeeping {
  @Override
  public String longText() {
    return "TEXT";
  }

  @Override
  public String keyText() {
    return "TEXT";
  }

  @Override
  public String bigInteger() {
    return "INTEGER";
  }

  @Override
  public String orderColumn() {
    return "number";
  }

  /** The column {@code witness} stays NULL. Older releases read it. */
  @Override
  public String createLoads(String table) {
    return """
        CREATE TABLE %s (
          number INTEGER PRIMARY KEY, load_id TEXT NOT NULL UNIQUE,
          committed_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, waybill TEXT NOT NULL, witness TEXT)"""
        .formatted(table);
  }
}
