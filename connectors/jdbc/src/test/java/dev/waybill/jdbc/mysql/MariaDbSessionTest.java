package dev.waybill.jdbc.mysql;

import static dev.waybill.jdbc.Refusals.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.jdbc.Contexts;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.WaitLog;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server's settings and other clients do to a load's transaction. */
@Timeout(120)
class MariaDbSessionTest {
  private final MariaDbDatabase database = new MariaDbDatabase();

  private JdbcSession begin() throws SQLException {
    JdbcSession session =
        new MySql(Location.of(database.location()), Contexts.plain())
            .open(JdbcDatabase.Access.WRITE);
    session.begin();
    return session;
  }

  @ParameterizedTest
  @ValueSource(strings = {"ROLLBACK", "CREATE TABLE other (id INT)", "LOCK TABLES t WRITE"})
  void aTransactionThatHasEndedIsToldFromTheNext(String statement) throws SQLException {
    database.execute("CREATE TABLE t (id INT)");
    try (JdbcSession session = begin()) {
      session.execute("INSERT INTO t VALUES (1)");
      session.execute(List.of(statement, "INSERT INTO t VALUES (2)"));
      assertThat(session.hasKeptTransaction()).isFalse();
    }
  }

  @Test
  void aProcedureThatSwallowsARollbackFailsItsStep() {
    database.execute("CREATE TABLE t (id INT); CREATE PROCEDURE give_up() ROLLBACK");
    SqlScript script =
        SqlScript.of(List.of("INSERT INTO t VALUES (1); CALL give_up(); INSERT INTO t VALUES (2)"));

    assertThat(refusal(() -> script.runIn(Load.query("SELECT 1").to(database.location()))))
        .hasMessageContaining("ended the step's transaction");
    assertThat(database.query("SELECT id FROM t")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INSERT INTO t SELECT id FROM aria; INSERT INTO t VALUES (8) | 7,8",
        "INSERT INTO t VALUES (5), (6); INSERT INTO t VALUES (ROW_COUNT()) | 2,5,6",
        "INSERT INTO t VALUES (1); SAVEPOINT s; INSERT INTO t VALUES (2); ROLLBACK TO s | 1"
      })
  void aStepsStatementsRunAsTheyWouldAlone(String sql, String ids) {
    database.execute(
        "CREATE TABLE t (id INT); CREATE TABLE aria (id INT) ENGINE=Aria; INSERT INTO aria VALUES (7)");

    SqlScript.of(List.of(sql)).runIn(Load.query("SELECT 1").to(database.location()));
    assertThat(database.query("SELECT id FROM t ORDER BY id")).containsExactly(ids.split(",", -1));
  }

  @Test
  void aTriggerMayWriteToAnEngineWithoutSavepoints() {
    database.execute(
        """
        CREATE TABLE t (id INT, v LONGTEXT); CREATE TABLE aria (id INT) ENGINE=Aria;
        CREATE TRIGGER audit AFTER INSERT ON t FOR EACH ROW INSERT INTO aria VALUES (new.id)""");

    Load.query("SELECT range AS id, repeat('x', 3000) AS v FROM range(5000)")
        .to(database.location())
        .table("t")
        .mode(Mode.APPEND)
        .run();
    assertThat(database.query("SELECT count(*) FROM t UNION ALL SELECT count(*) FROM aria"))
        .containsExactly("5000", "5000");
  }

  private Load limitedTo(int connections) {
    String user = MariaDbServer.shared().newUser("secret");
    database.execute(
        "GRANT ALL ON * TO %s WITH MAX_USER_CONNECTIONS %s".formatted(user, connections));
    return Load.query("SELECT range AS id FROM range(20000)")
        .to(database.server.url(user, "secret"))
        .table("t")
        .mode(Mode.APPEND)
        .jobs(3);
  }

  @Test
  void aLoadMakesDoWithFewConnections() {
    LoadException refusal = refusal(limitedTo(1)::run);
    assertThat(refusal).hasMessageContaining("2 to write a new table");

    limitedTo(2).loadId("first").run();
    limitedTo(2).loadId("second").run();
    limitedTo(1).run();
    limitedTo(1).mode(Mode.MERGE).key("id").where("id = 0").select("-1 AS id").run();
    assertThat(database.query("SELECT count(*) FROM t")).containsExactly("60001");
  }

  @Test
  void theVictimOfADeadlockLoadsNothing(@TempDir Path folder) throws Exception {
    database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
    Load load =
        Load.query("SELECT unnest([1, 2]) AS id")
            .to(database.location())
            .table("t")
            .mode(Mode.APPEND)
            .rejects(folder.resolve("bad.jsonl"));
    try (JdbcSession other = begin();
        WaitLog log = new WaitLog(3)) {
      // The server gives up the transaction that has changed less.
      other.execute("INSERT INTO t SELECT seq FROM seq_2_to_100");
      CompletableFuture<LoadException> refusal =
          CompletableFuture.supplyAsync(() -> refusal(load::run));
      log.await("holds a lock");
      other.execute("INSERT INTO t VALUES (1)");

      assertThat(refusal.get()).hasMessageContaining("Deadlock");
    }
    assertThat(database.query("SELECT id FROM t")).isEmpty();
  }

  @Test
  void aUsersLimitOnStatementsIsLifted() {
    String user = MariaDbServer.shared().newUser("secret");
    database.execute(
        """
        CREATE TABLE t (id INT);
        CREATE TRIGGER slow BEFORE INSERT ON t FOR EACH ROW SET new.id = new.id + sleep(0.6);
        GRANT ALL ON * TO %s WITH MAX_STATEMENT_TIME 0.2"""
            .formatted(user));
    String url = database.server.url(user, "secret");

    Load.from(url)
        .withQuery("SELECT 1 + sleep(0.6) AS id")
        .to(url)
        .table("t")
        .mode(Mode.APPEND)
        .run();
    assertThat(database.query("SELECT id FROM t")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"idle_transaction_timeout", "idle_write_transaction_timeout"})
  void aTransactionMayWaitForASlowSource(String limit) {
    database.execute("CREATE TABLE t (id INT); INSERT INTO t VALUES (0)");

    Load.from(database.location())
        .withQuery("SELECT 1 + sleep(1.6) AS id")
        .to(database.location() + "?sessionVariables=" + limit + "=1")
        .table("t")
        .mode(Mode.REPLACE)
        .run();
    assertThat(database.query("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void aNewDatabasesRowsAreNeverInAnother() throws Exception {
    String other = database.server.name() + "_pay";
    try (JdbcSession blocker = begin();
        WaitLog log = new WaitLog(3)) {
      blocker.number("SELECT GET_LOCK('pay', 0)");
      Load load =
          Load.query("SELECT 1 AS id")
              .to(database.location())
              .table(other + ".t")
              .check("GET_LOCK('pay', 100) = 1");
      CompletableFuture<?> running = CompletableFuture.runAsync(load::run);
      log.await("holds a lock");

      assertThat(database.tables()).isEmpty();
      blocker.number("SELECT RELEASE_LOCK('pay')");
      running.get();
    }
    assertThat(database.query("SELECT id FROM " + other + ".t")).containsExactly("1");
  }
}
