package dev.waybill.spark;

import static dev.waybill.spark.Loads.count;
import static dev.waybill.spark.Loads.requireSame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tasks read a database in the driver's view, or not at all. */
class DatabaseSourcesTest {
  @TempDir Path folder;
  private final LocalCluster cluster = new LocalCluster(2);

  private static PostgresServer.Database postgres() {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    database.execute(
        "CREATE TABLE t AS SELECT i AS id, CASE i WHEN 9999 THEN 0.125 ELSE i END::numeric AS amount, ARRAY[i] AS list, repeat('x', 900) AS pad FROM generate_series(1, 10000) i");
    return database;
  }

  @Test
  void postgresTypesAreAgreedAcrossRanges() {
    PostgresServer.Database database = postgres();
    TableReport report =
        requireSame(() -> Load.from(database.url()).verifyValues(), folder, cluster);
    assertThat(report.columns().get(1).typeName()).endsWith(",4)");
  }

  @Test
  void postgresTasksReadTheDriversSnapshot() {
    PostgresServer.Database database = postgres();
    database.execute("CREATE TABLE other AS SELECT 1 AS id");
    cluster.before(
        () -> database.execute("DELETE FROM t WHERE id % 2 = 0; INSERT INTO other VALUES (2)"));
    Load.from(database.url()).jobs(1).to(folder + "/out/").on(cluster).run();
    assertThat(cluster.tasks()).isEqualTo(3);
    assertThat(count(folder.resolve("out/t"))).isEqualTo(10_000);
    assertThat(count(folder.resolve("out/other"))).isEqualTo(1);
  }

  @Test
  void aTasksFailureShowsNoPassword() {
    PostgresServer.Database database = postgres();
    String user = PostgresServer.shared().newUser("hunter2-word");
    database.execute("GRANT SELECT ON t TO " + user);
    cluster.before(() -> database.execute("ALTER USER " + user + " NOLOGIN"));
    assertThatThrownBy(
            Load.from(database.url(user, "hunter2-word")).to(folder + "/out/").on(cluster)::run)
        .hasMessageStartingWith("on an executor")
        .satisfies(
            failure ->
                assertThat(failure.getCause()).hasNoCause().hasMessageNotContaining("hunter2"));
  }

  private String sqlite(String journal) throws SQLException {
    Path file = folder.resolve("shop.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA journal_mode = " + journal);
      statement.execute(
          "CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) SELECT i AS id, CASE i WHEN 2999 THEN 'late' ELSE i END AS mixed FROM n");
    }
    return "sqlite:" + file;
  }

  @Test
  void jdbcRangesAgreeOnTheirTypes() throws SQLException {
    String source = sqlite("wal");
    TableReport report =
        requireSame(() -> Load.from(source).splitBy("id").jobs(2), folder, cluster);
    assertThat(report.columns().get(1).typeName()).isEqualTo("VARCHAR");
    assertThat(report.notices()).anyMatch(notice -> notice.contains("each with its own view"));
  }

  @Test
  void aViewThatCannotBeSharedIsReadByTheDriver() throws SQLException {
    TableReport report =
        Load.from(sqlite("wal")).to(folder + "/out/").on(cluster).run().tables().get(0);
    assertThat(cluster.jobs()).isEmpty();
    assertThat(report.notices()).anyMatch(notice -> notice.contains("cannot share its view"));
    assertThat(count(folder.resolve("out"))).isEqualTo(3000);
  }
}
