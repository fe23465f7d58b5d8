package dev.waybill.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** An application's statements, with no name in quotes, run on what a migration has made. */
class ApplicationTest {
  @TempDir Path folder;

  static Stream<Arguments> pairs() {
    return Stream.of(Engine.values())
        .flatMap(from -> Stream.of(Engine.values()).map(to -> Arguments.of(from, to)));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void theShopRunsOnTheResult(Engine from, Engine to) throws SQLException {
    TestDatabase target = to.create(folder);

    from.shop(folder).migrateTo(target).succeeded();

    assertThat(target.tables()).containsExactly("customer", "invoice", "spending");
    runShop(target, from != Engine.DUCKDB && to != Engine.DUCKDB);
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL,POSTGRESQL",
    "MARIADB,POSTGRESQL",
    "POSTGRESQL,MARIADB",
    "MARIADB,SQLITE"
  })
  void theShopRunsAfterACutOver(Engine from, Engine to) throws SQLException {
    TestDatabase source = from.shop(folder).with("DELETE FROM invoice WHERE id = 3");
    TestDatabase target = to.create(folder);
    source.migrateTo(target, "--cut-over").failed(3, "start one with --log");

    Load.from(source.location()).to(target.location()).migrate().log().run();
    assertThat(target.rows("SELECT count(*) FROM invoice")).containsExactly("2");
    source.with(
        "UPDATE invoice SET id = 3, qty = 3, price = 0.25 WHERE id = 2; INSERT INTO invoice (id, customer_id, qty, price) VALUES (2, 2, 1, 10)");

    assertThat(source.migrateTo(target, "--cut-over").succeeded().out()).contains("Cut over to");
    runShop(target, true);
    source.migrateTo(target, "--cut-over").failed(3, "no migration that is waiting");
  }

  /** DuckDB has no ON DELETE CASCADE. */
  private static void runShop(TestDatabase shop, boolean cascades) throws SQLException {
    try (Connection connection = shop.opener().open()) {
      run(connection, "INSERT INTO customer (email) VALUES ('di@x')");
      run(connection, "INSERT INTO invoice (customer_id, qty, price) VALUES (4, 4, 1.25)");
      assertThat(
              TestDatabase.rows(
                  connection,
                  "SELECT id, tier, note FROM customer WHERE email = 'di@x' AND active AND created > '2020-01-01'"))
          .containsExactly("4|basic|it's new");
      assertThat(TestDatabase.rows(connection, "SELECT id FROM invoice WHERE total = 5"))
          .containsExactly("4");
      assertThat(
              TestDatabase.rows(
                  connection,
                  "SELECT email, CAST(spent * 100 AS INTEGER) FROM spending ORDER BY 1"))
          .containsExactly("ann@x|300", "bob@x|1075", "di@x|500");
      for (String refused :
          List.of(
              "INSERT INTO customer (id, email) VALUES (1, 'same id')",
              "INSERT INTO customer (email) VALUES ('ann@x')",
              "INSERT INTO customer (email) VALUES (NULL)",
              "INSERT INTO customer (email, tier) VALUES ('ed@x', 'lead')",
              "INSERT INTO invoice (customer_id, qty, price) VALUES (99, 1, 1)",
              "INSERT INTO invoice (customer_id, qty, price) VALUES (1, 0, 1)",
              "INSERT INTO invoice (customer_id, qty, price) VALUES (1, 1, 1001)")) {
        assertThatThrownBy(() -> run(connection, refused), refused)
            .isInstanceOf(SQLException.class);
      }
      if (cascades) {
        run(connection, "DELETE FROM customer WHERE id = 2");
        assertThat(TestDatabase.rows(connection, "SELECT id FROM invoice ORDER BY 1"))
            .containsExactly("1", "4");
      }
    }
  }

  private static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
