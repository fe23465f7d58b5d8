package dev.waybill.postgresql;

import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.RepeatingSuite;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.AfterEach;

class PostgresRepeatingTest extends RepeatingSuite {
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
