package dev.waybill.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.Cancellation;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.ResultColumn;
import dev.waybill.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcRowsTest {
  @TempDir Path folder;

  private List<String> copy(String url, String query) throws SQLException, IOException {
    Path file = folder.resolve("out.csv");
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      Load.from(JdbcRows.of(result)).to(file).run();
      assertThat(connection.isClosed()).isFalse();
    }
    return Files.readAllLines(file);
  }

  @Test
  void postgresValuesArriveThoughALateOneChangesAType() throws Exception {
    List<String> lines =
        copy(
            PostgresServer.shared().newDatabase().jdbcUrl(),
            """
            SELECT i, CASE WHEN i < 30000 THEN 1 ELSE 0.1234 END AS amount, time '24:00' AS clock,
              timestamptz '1500-01-01 00:00:00.000001+00' AS moment, '1'::jsonb AS document
            FROM generate_series(1, 30000) i""");

    assertThat(lines).hasSize(30_001);
    assertThat(lines.get(1)).startsWith("1,1.0000,24:00:00,1500-01-01").contains("00:00:00.000001");
    assertThat(lines.get(30_000)).startsWith("30000,0.1234,");
  }

  @Test
  void sqliteColumnOfMixedValuesKeepsThemAll() throws Exception {
    assertThat(copy("jdbc:sqlite::memory:", "SELECT 9007199254740993 AS v UNION ALL SELECT 'x'"))
        .containsExactly("\"v\"", "9007199254740993", "x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"MySQL", "MariaDB", "SQLite", "Microsoft SQL Server", "Oracle"})
  void dialectGivesItsTypesWithoutConnecting(String product) {
    ResultColumn text = new ResultColumn("c", Types.VARCHAR, "VARCHAR", 9, 0, false);
    try (LoadScope session =
        new LoadScope(Resources.of(1, null, folder, null), false, new Cancellation())) {
      assertThat(JdbcRows.decodings(product, session.context()).apply(text).get(0).type())
          .isEqualTo(DataType.VARCHAR);
    }
  }

  @Test
  void refusalNamesTheRow() {
    assertThatThrownBy(
            () -> copy("jdbc:h2:mem:", "VALUES DATE '2020-01-01', DATE '999999999-01-01'"))
        .hasMessageContaining("the result set row 2");
    assertThat(folder.resolve("out.csv")).doesNotExist();
  }

  @Test
  void resultThatWasMovedIsRefused() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
        ResultSet result = connection.createStatement().executeQuery("VALUES 1, 2")) {
      assertThat(result.next()).isTrue();
      assertThatThrownBy(Load.from(JdbcRows.of(result)).to(folder.resolve("out.csv"))::run)
          .hasMessageContaining("past its start");
    }
  }

  @Test
  void scriptIsRefusedWhereDdlWouldCommitPartOfIt() {
    SqlScript script = SqlScript.of(List.of("DELETE FROM a; DROP TABLE b"));
    assertThatThrownBy(() -> script.runIn(Load.query("").to("jdbc:h2:mem:")))
        .hasMessageContaining("commits at each DROP");
  }
}
