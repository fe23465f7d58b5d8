package dev.waybill.cli.migrate;

import static dev.waybill.cli.migrate.Engine.POSTGRESQL;
import static dev.waybill.cli.migrate.Engine.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plain loads of whole databases. */
class ExistingSchemaTest {
  static final String CIRCLE =
      """
      CREATE TABLE store (id integer PRIMARY KEY, manager integer);
      CREATE TABLE staff (id integer PRIMARY KEY, store integer NOT NULL REFERENCES store (id));
      ALTER TABLE store ADD CONSTRAINT managed FOREIGN KEY (manager) REFERENCES staff (id);
      """;
  static final String CIRCLE_ROWS =
      "INSERT INTO store VALUES (1, NULL); INSERT INTO staff VALUES (5, 1); UPDATE store SET manager = 5";

  @TempDir Path folder;

  static void assertCircle(TestDatabase database) {
    assertThat(
            database.rows(
                "SELECT s.id, f.id FROM store s JOIN staff f ON f.id = s.manager AND f.store = s.id"))
        .containsExactly("1|5");
    assertThatThrownBy(() -> database.with("INSERT INTO store VALUES (2, 9)"))
        .message()
        .containsIgnoringCase("foreign key");
    assertThatThrownBy(() -> database.with("INSERT INTO staff VALUES (6, 9)"))
        .message()
        .containsIgnoringCase("foreign key");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "SQLITE"})
  void foreignKeysInACircleAreLoadedAndStillChecked(Engine to) {
    TestDatabase source =
        SQLITE
            .create(folder)
            .with(
                "CREATE TABLE store (id integer, manager integer); CREATE TABLE staff (id integer, store integer);"
                    + CIRCLE_ROWS);
    TestDatabase target =
        to.create(folder)
            .with(
                to == SQLITE
                    ? CIRCLE
                        .replaceFirst("ALTER.*", "")
                        .replace("manager integer", "manager integer REFERENCES staff")
                    : CIRCLE);

    source.with("INSERT INTO staff VALUES (6, 9)");
    assertThat(source.run("load", target, "--mode", "append").err())
        .containsIgnoringCase("foreign key");
    assertThat(target.rows("SELECT id FROM store UNION ALL SELECT id FROM staff")).isEmpty();

    source.with("DELETE FROM staff WHERE id = 6");
    source.run("load", target, "--mode", "append").succeeded();
    assertCircle(target);
    source.run("load", target, "--mode", "replace").succeeded();
    assertCircle(target);
  }

  @ParameterizedTest
  @EnumSource
  void columnsThatTheTargetComputesArePassedOver(Engine to) {
    TestDatabase target = to.shop(folder).with("DELETE FROM invoice").with("DELETE FROM customer");

    Outcome outcome =
        POSTGRESQL
            .shop(folder)
            .with("UPDATE customer SET created = '2020-01-02'")
            .run("load", target, "--mode", "append")
            .succeeded();

    assertThat(outcome.err()).contains("total", "computes");
    assertThat(target.rows("SELECT id FROM invoice WHERE total = qty * price")).hasSize(3);
  }

  @ParameterizedTest
  @EnumSource
  void aLoadSaysInOneLineWhatItLeaves(Engine from) {
    String notices = from.shop(folder).run("load", SQLITE.create(folder)).succeeded().err();

    assertThat(notices.lines().filter(line -> line.contains("waybill migrate")))
        .singleElement()
        .asString()
        .startsWith("notice: the load ")
        .contains("1 foreign key", "defaults", " indexes");
  }

  @Test
  void aTableOfAMissingModuleIsNamed() {
    TestDatabase source =
        SQLITE
            .create(folder)
            .with(
                """
            CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1); PRAGMA writable_schema = on;
            INSERT INTO sqlite_master VALUES ('table', 'shapes', 'shapes', 0, 'CREATE VIRTUAL TABLE shapes USING spatial(a)')""");

    assertExcludeHelps(source, "shapes");
  }

  @Test
  void anUnloggedTableOnAStandbyIsNamed() throws IOException {
    try (PostgresServer server = PostgresServer.start(Map.of(), "")) {
      TestDatabase source =
          TestDatabase.of(server.newDatabase())
              .with("CREATE TABLE t AS SELECT 1 AS n; CREATE UNLOGGED TABLE cache (n integer)");
      server.restartAsStandby();

      assertExcludeHelps(source, "cache");
    }
  }

  private void assertExcludeHelps(TestDatabase source, String table) {
    for (String command : List.of("load", "migrate")) {
      TestDatabase target = SQLITE.create(folder);
      assertThat(source.run(command, target).err()).contains("cannot read", table, "--exclude");
      source.run(command, target, "--exclude", table).succeeded();
      assertThat(target.rows("SELECT n FROM t")).containsExactly("1");
    }
  }
}
