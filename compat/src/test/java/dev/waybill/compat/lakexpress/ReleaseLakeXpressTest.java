package dev.waybill.compat.lakexpress;

import static dev.waybill.testkit.ReleaseFixture.PASSWORD;
import static dev.waybill.testkit.ReleaseFixture.query;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.ReleaseFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A job in a release's log. Its one run exported orders 1 and 2, and failed to read staff. The
 * exported files are gone, so only the log knows the watermark.
 */
class ReleaseLakeXpressTest {
  private final PostgresServer.Database shop = PostgresServer.shared().newDatabase();
  @TempDir Path folder;

  @AfterEach
  void dropDatabase() {
    shop.drop();
  }

  private static String server(String type, String user, String password, int port, String name) {
    return """
        {"ds_type": "%s", "auth_mode": "classic", "info": {"username": "%s", "password": "%s", "server": "127.0.0.1", "port": %s, "database": "%s"}}"""
        .formatted(type, user, password, port, name);
  }

  private static String log(String type, ReleaseFixture fixture) throws IOException {
    if (type.equals("postgresql")) {
      ReleaseFixture.Postgres log = fixture.postgresql();
      return server("postgres", log.user(), PASSWORD, log.database().port(), log.database().name());
    }
    if (type.equals("mariadb")) {
      MariaDbServer.Database log = fixture.mariadb();
      return server(type, "root", "", log.port(), log.name());
    }
    return """
        {"ds_type": "%s", "auth_mode": "filesystem", "info": {"filepath": "%s"}}"""
        .formatted(type, fixture.path("log." + type));
  }

  private void run(String command, String... flags) {
    Stream<Object> job =
        Stream.of(
            "lakexpress",
            command,
            "-a",
            folder.resolve("credentials.json"),
            "--lxdb_auth_id",
            "log",
            "--sync_id",
            "nightly");
    Outcome.of(Stream.concat(job, Stream.of(flags)).toArray()).succeeded();
  }

  private List<String> exported(String table) {
    return query(
        "jdbc:duckdb:",
        "SELECT id FROM '%s/exports/public/%s/*.parquet' ORDER BY id".formatted(folder, table));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "duckdb", "postgresql", "mariadb"})
  void aFailedRunIsResumedAndTheNextGoesOnFromTheWatermark(String type) throws IOException {
    Files.writeString(
        folder.resolve("credentials.json"),
        "{\"log\": %s, \"shop\": %s}"
            .formatted(
                log(type, new ReleaseFixture("lakexpress-" + type, folder)),
                server("postgres", "postgres", "", shop.port(), shop.name())));
    shop.execute(
        """
        CREATE TABLE orders (id int PRIMARY KEY, v text);
        INSERT INTO orders VALUES (1, 'one'), (2, 'two'), (3, 'tri');
        CREATE VIEW staff AS SELECT 7 AS id""");

    run("sync", "--resume");

    assertThat(exported("staff")).containsExactly("7");
    assertThat(folder.resolve("exports/public/orders")).doesNotExist();

    run("sync");

    assertThat(exported("orders")).containsExactly("3");
  }
}
