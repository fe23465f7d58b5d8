package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testkit.PgBouncer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** The shared suites through PgBouncer. Each test must leave the pool as it found it. */
class PooledConformanceTest {
  private static PgBouncer pooler;

  private final Database database = PostgresServer.shared().newDatabase();
  private final Set<String> before = pooler.state(database);
  private final PostgresTestTarget pooled =
      new PostgresTestTarget(database, pooler.in(database.url()));

  @BeforeAll
  static void startPooler() throws IOException {
    // Taking turns, each transaction meets another of the server's connections than the last.
    pooler = new PgBouncer(PostgresServer.shared(), 4, Map.of(), Map.of("server_round_robin", 1));
  }

  @AfterAll
  static void stopPooler() throws IOException {
    if (pooler != null) {
      pooler.close();
    }
  }

  @AfterEach
  void poolIsUnchanged() {
    try {
      assertThat(pooler.state(database)).containsExactlyElementsOf(before);
    } finally {
      database.drop();
    }
  }

  @Nested
  @SystemUnderTest("PostgreSQL")
  @OneRoute(Route.SQL)
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return pooled;
    }
  }

  @Nested
  @SystemUnderTest("PostgreSQL")
  @OneRoute(Route.BATCHES)
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return pooled;
    }
  }
}
