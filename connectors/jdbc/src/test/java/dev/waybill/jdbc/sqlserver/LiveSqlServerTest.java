package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.JdbcRepeatingSuite;
import dev.waybill.jdbc.TestDatabase;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs the shared suites in a database of its own on the server that a JDBC URL names. */
@EnabledIfEnvironmentVariable(
    named = "WAYBILL_TEST_SQLSERVER",
    matches = "jdbc:sqlserver:.*",
    disabledReason =
        "set WAYBILL_TEST_SQLSERVER to a jdbc:sqlserver: URL of a user who may create databases")
class LiveSqlServerTest {
  private final String name = "waybill_test_" + Long.toHexString(System.nanoTime());
  private final Live server = new Live("master");

  @BeforeEach
  void create() {
    server.execute("CREATE DATABASE " + name);
  }

  @AfterEach
  void drop() {
    server.execute("DROP DATABASE " + name);
  }

  @Nested
  class Repeating extends JdbcRepeatingSuite {
    @Override
    protected TestDatabase target() {
      return new Live(name);
    }

    @Override
    protected String caselessText() {
      return "nvarchar(9) COLLATE Latin1_General_CI_AS";
    }
  }

  @Nested
  @SystemUnderTest("SQL Server")
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new Live(name);
    }
  }

  @Nested
  @SystemUnderTest("SQL Server")
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return new Live(name);
    }
  }

  private static final class Live extends TestDatabase {
    private final String database;

    Live(String database) {
      this.database = database;
    }

    @Override
    public String location() {
      return System.getenv("WAYBILL_TEST_SQLSERVER") + ";databaseName=" + database;
    }

    @Override
    public Connection connect() throws SQLException {
      return DriverManager.getConnection(location());
    }

    @Override
    protected String tablesQuery() {
      return "SELECT name FROM sys.tables ORDER BY 1";
    }

    @Override
    protected String spelled(String column, DataType type) {
      return switch (type.kind()) {
        case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> "CONVERT(varchar(40), " + column + ", 126)";
        default -> column;
      };
    }

    @Override
    public boolean refuses(DataType type, String value) {
      return isOffCalendar(value)
          || isNotFinite(value)
          || Set.of("24:00:00", "1e-45", "5e-324").contains(value)
          || (type.inNanoseconds() && value.matches(".*\\.\\d{9}.*"));
    }
  }
}
