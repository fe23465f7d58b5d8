package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testkit.DatabaseSuite;
import dev.waybill.testkit.PgBouncer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.RepeatingSuite;
import dev.waybill.testkit.ResumeSuite;
import dev.waybill.testkit.SourceSuite;
import dev.waybill.testkit.TestSource;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** The shared suites through PgBouncer. Each test must leave the pool as it found it. */
class PooledSuitesTest {
  private static PgBouncer pooler;

  private final Database database = PostgresServer.shared().newDatabase();
  private final Set<String> before = pooler.state(database);
  private final TestTarget pooled = new PostgresTestTarget(database, pooler.in(database.url()));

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
  class Writing extends DatabaseSuite {
    @Override
    protected TestTarget target() {
      return pooled;
    }
  }

  @Nested
  class Repeating extends RepeatingSuite {
    @Override
    protected TestTarget target() {
      return pooled;
    }
  }

  @Nested
  class Resuming extends ResumeSuite {
    @Override
    protected TestTarget target() {
      return pooled;
    }

    @Override
    protected List<String> leftovers() {
      return PostgresResumeTest.stagesIn(database);
    }
  }

  @Nested
  class Reading extends SourceSuite implements TestSource {
    @Override
    protected TestSource source() {
      return this;
    }

    @Override
    public String location() {
      return pooled.location();
    }

    @Override
    public Connection connect() throws SQLException {
      return database.connect();
    }
  }
}
