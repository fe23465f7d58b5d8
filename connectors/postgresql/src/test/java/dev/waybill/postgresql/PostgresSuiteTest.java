package dev.waybill.postgresql;

import dev.waybill.testkit.DatabaseSuite;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.TestTarget;

class PostgresSuiteTest extends DatabaseSuite {
  private final TestTarget target = new PostgresTestTarget(PostgresServer.shared().newDatabase());

  @Override
  protected TestTarget target() {
    return target;
  }
}
