package dev.waybill.postgresql;

import dev.waybill.testkit.DatabaseSuite;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.AfterEach;

class PostgresSuiteTest extends DatabaseSuite {
  private final PostgresTestTarget target =
      new PostgresTestTarget(PostgresServer.shared().newDatabase());

  @AfterEach
  void dropDatabase() {
    target.database().drop();
  }

  @Override
  protected TestTarget target() {
    return target;
  }
}
