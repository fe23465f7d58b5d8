package dev.waybill.jdbc.generic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import dev.waybill.api.connector.RowReader;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenericTargetTest extends TargetTestBase {
  private final H2Database database = new H2Database();

  @Override
  protected TestTarget target() {
    return database;
  }

  @Test
  void plainNamesNeedNoQuotesWhereTheDatabaseFoldsToUpperCase() {
    H2Database upper = new H2Database("");
    load("SELECT 1 AS id").to(upper.location()).check("id = 1").run();
    load("SELECT 2 AS id").to(upper.location()).mode(Mode.APPEND).run();
    assertThat(upper.query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }

  /** SQLite rolls DDL back, and has no identity columns for the history. */
  @Test
  void aDatabaseThatCannotKeepAHistoryTakesLoadsThatNeedNone(@TempDir Path folder)
      throws SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("other.db");
    load("SELECT 1 AS id").to("asgeneric:" + url).run();
    load("SELECT 2 AS id").to("asgeneric:" + url).mode(Mode.APPEND).check("id = 2").run();

    assertThat(refusal(load("SELECT 3 AS id").to("asgeneric:" + url).mode(Mode.APPEND).loadId("x")))
        .hasMessageContaining("cannot create the tables _waybill_loads");
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      assertThat(
              RowReader.readAll(
                  statement.executeQuery(
                      "SELECT name FROM sqlite_master UNION ALL SELECT id FROM t"),
                  row -> row.getString(1)))
          .containsExactly("t", "1", "2");
    }
  }

  @Test
  void aTableIsNotRecreatedInTwoSteps() {
    load("SELECT 1 AS id").run();

    assertThat(refusal(load("SELECT 2 AS other").mode(Mode.RECREATE)))
        .hasMessageContainingAll("in one step", "--mode replace --evolve");
    assertThat(ids()).containsExactly("1");
  }
}
