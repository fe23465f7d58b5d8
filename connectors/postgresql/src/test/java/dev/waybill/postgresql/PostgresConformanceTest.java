package dev.waybill.postgresql;

import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

class PostgresConformanceTest {
  private final PostgresTestTarget direct =
      new PostgresTestTarget(PostgresServer.shared().newDatabase());

  @AfterEach
  void dropDatabase() {
    direct.database().drop();
  }

  @Nested
  @SystemUnderTest("PostgreSQL")
  @OneRoute(Route.BATCHES)
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return direct;
    }
  }

  @Nested
  @SystemUnderTest("PostgreSQL")
  @OneRoute(Route.SQL)
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return direct;
    }
  }
}
