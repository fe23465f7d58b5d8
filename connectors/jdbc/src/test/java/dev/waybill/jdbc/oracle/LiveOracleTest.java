package dev.waybill.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.TestDatabase;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs the shared suites in the empty schema that a JDBC URL names, and empties it again. */
@EnabledIfEnvironmentVariable(
    named = "WAYBILL_TEST_ORACLE",
    matches = "jdbc:oracle:.*",
    disabledReason =
        "set WAYBILL_TEST_ORACLE to a jdbc:oracle:thin: URL of a user whose schema is empty")
class LiveOracleTest {
  private static final String OBJECTS =
      "SELECT object_type || ' \"' || object_name || '\"' FROM user_objects WHERE object_type IN ('TABLE', 'VIEW') AND object_name NOT LIKE 'BIN$%'";

  private final Live database = new Live();
  private boolean wasEmpty;

  @BeforeEach
  void requireEmpty() {
    assertThat(database.query(OBJECTS)).as("the test schema").isEmpty();
    wasEmpty = true;
  }

  @AfterEach
  void empty() {
    if (wasEmpty) {
      database
          .query(OBJECTS)
          .forEach(object -> database.execute("DROP " + object + " CASCADE CONSTRAINTS"));
    }
  }

  @Nested
  class Repeating extends OracleRepeatingSuite {
    @Override
    protected TestDatabase target() {
      return database;
    }

    @Override
    protected String caselessText() {
      return "VARCHAR2(9) COLLATE BINARY_CI";
    }
  }

  @Nested
  @SystemUnderTest("Oracle")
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

  @Nested
  @SystemUnderTest("Oracle")
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return database;
    }
  }

  private static final class Live extends OracleSchema {
    @Override
    public String location() {
      return System.getenv("WAYBILL_TEST_ORACLE");
    }

    @Override
    public Connection connect() throws SQLException {
      return DriverManager.getConnection(location());
    }

    @Override
    protected String tablesQuery() {
      return "SELECT lower(table_name) FROM user_tables ORDER BY 1";
    }

    @Override
    protected String spelled(String column, DataType type) {
      return switch (type.kind()) {
        case DATE -> "to_char(" + column + ", 'YYYY-MM-DD')";
        case TIMESTAMP -> "to_char(" + column + ", 'YYYY-MM-DD HH24:MI:SS.FF9')";
        case TIMESTAMPTZ -> "to_char(" + column + ", 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM')";
        default -> column;
      };
    }
  }
}
