package dev.waybill.jdbc.generic;

import dev.waybill.jdbc.JdbcRepeatingSuite;
import dev.waybill.jdbc.TestDatabase;

class GenericRepeatingTest extends JdbcRepeatingSuite {
  private final H2Database database = new H2Database();

  @Override
  protected TestDatabase target() {
    return database;
  }

  @Override
  protected String caselessText() {
    return "VARCHAR_IGNORECASE(9)";
  }
}
