package dev.waybill.jdbc.oracle;

import dev.waybill.jdbc.TestDatabase;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;

/**
 * Runs the dialect's types and statements in H2's Oracle mode. The catalogue's queries are H2's.
 */
class OracleOnH2Test {
  private static final AtomicInteger NAMES = new AtomicInteger();

  private final String url =
      "jdbc:h2:mem:oracle" + NAMES.incrementAndGet() + ";DB_CLOSE_DELAY=-1;MODE=Oracle";
  private final TestDatabase database =
      new OracleSchema() {
        @Override
        public String location() {
          return "asoracle:" + url;
        }

        @Override
        public Connection connect() throws SQLException {
          return DriverManager.getConnection(url);
        }

        @Override
        protected String tablesQuery() {
          return "SELECT lower(table_name) FROM information_schema.tables WHERE table_schema = 'PUBLIC' ORDER BY 1";
        }
      };

  /** What the statements call of the package DBMS_LOB. */
  public static final class Lobs {
    private Lobs() {}

    public static @Nullable Integer compare(@Nullable String first, @Nullable String second) {
      return first == null || second == null ? null : first.compareTo(second);
    }
  }

  @BeforeEach
  void addPackage() {
    database.execute(
        "CREATE SCHEMA dbms_lob; CREATE ALIAS dbms_lob.compare FOR '%s.compare'"
            .formatted(Lobs.class.getName()));
  }

  @Nested
  class Repeating extends OracleRepeatingSuite {
    @Override
    protected TestDatabase target() {
      return database;
    }

    @Override
    protected String caselessText() {
      return "VARCHAR_IGNORECASE(9)";
    }
  }

  @Nested
  @SystemUnderTest("Oracle")
  @OneRoute(Route.SQL)
  @Except(
      test = "aTableEvolvesOnlyWhenAskedAndOnlyWithItsRows",
      because =
          "integers are decimals here, and widen as those do; OracleRepeatingSuite has its own form of the case")
  @Except(
      test = "aRecreatedTableTakesTheSourcesColumnsOrStaysAsItWas",
      because = "Its DDL commits, so it refuses; see GenericTargetTest")
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return database;
    }
  }
}
