package dev.waybill.jdbc.mysql;

import dev.waybill.jdbc.JdbcResumeSuite;
import dev.waybill.jdbc.TestDatabase;

class MariaDbResumeTest extends JdbcResumeSuite {
  private final MariaDbDatabase database = new MariaDbDatabase();

  @Override
  protected TestDatabase target() {
    return database;
  }
}
