package dev.waybill.jdbc.generic;

import dev.waybill.jdbc.JdbcResumeSuite;
import dev.waybill.jdbc.TestDatabase;

class GenericResumeTest extends JdbcResumeSuite {
  private final H2Database database = new H2Database();

  @Override
  protected TestDatabase target() {
    return database;
  }
}
