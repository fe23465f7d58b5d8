package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to the source while it is read. A held advisory lock stops a reader at a row. */
@Timeout(120)
class SnapshotTest extends SourceFixture {
  private static final String ALL = "12000 12000 12000";
  private static final String PASS_GATE = "pg_advisory_xact_lock_shared(1)::text = ''";

  private static <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  private static CompletableFuture<Void> startToRun(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  /** Runs statements in a transaction that stays open. */
  private Connection hold(String sql) throws SQLException {
    Connection connection = database.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }

  private Connection closeGate() throws SQLException {
    return hold("select pg_advisory_xact_lock(1)");
  }

  private void awaitWaiting(String event, int sessions) throws InterruptedException {
    await(
        "select from pg_stat_activity where datname = current_database() and wait_event = '%s' having count(*) >= %s"
            .formatted(event, sessions));
  }

  @Test
  void severalReadersSeeTheRowsOfOneMoment() throws Exception {
    createLarge("t");
    try (Connection gate = closeGate()) {
      var load = start(() -> report(copy().select("id, pg_backend_pid() pid").where(PASS_GATE)));
      awaitWaiting("advisory", 3);
      database.execute("delete from t where id > 100; insert into t values (20000)");
      gate.rollback();

      assertThat(load.join().notices()).isEmpty();
    }
    assertThat(idSummary("t")).containsExactly(ALL);
    assertThat(copied("select count(distinct pid) from t")).containsExactly("3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "view", "query"})
  void aTruncateThatEndsAsTheLoadBeginsShowsNoEmptyTable(String kind) throws Exception {
    database.execute("create table t as select 1 id; create view v as table t");
    Load copy =
        kind.equals("query")
            ? copy().withQuery("table t")
            : copy().fromTable(kind.equals("view") ? "v" : "t");
    try (Connection refill = hold("truncate t; insert into t values (2)")) {
      var load = start(() -> report(copy.table("t")));
      awaitWaiting("relation", 1);
      refill.commit();
      load.join();
    }
    assertThat(copied("from t")).containsExactly("2");
  }

  @Test
  void aWaitingTruncateNeitherEmptiesATableNorStopsItsReaders() throws Exception {
    createLarge("t");
    // Its sample is the last step before the readers start.
    database.execute("alter table t add v numeric default 1");
    try (Connection gate = closeGate()) {
      var load = start(() -> report(copy().where(PASS_GATE)));
      awaitWaiting("advisory", 1);
      var truncate = startToRun(() -> database.execute("truncate t"));
      awaitWaiting("relation", 1);
      gate.rollback();

      assertThat(load.join().rowsLoaded()).isEqualTo(12000);
      truncate.join();
    }
    assertThat(idSummary("t")).containsExactly(ALL);
  }

  @Test
  void aPartitionAttachedMeanwhileIsLeftOut() throws Exception {
    createLarge("old");
    createLarge("late");
    database.execute(
        """
        update late set id = id + 20000; create table t (like old) partition by range (id);
        alter table t attach partition old for values from (1) to (20000)""");
    try (Connection gate = closeGate()) {
      var load = start(() -> report(copy().fromTable("t").where(PASS_GATE)));
      awaitWaiting("advisory", 3);
      database.execute("alter table t attach partition late for values from (20000) to (40000)");
      gate.rollback();
      load.join();
    }
    assertThat(idSummary("t")).containsExactly(ALL);
  }

  @Test
  void aUserWithOneConnectionGetsOneReaderAndANotice() {
    String user = server.newUser("secret");
    createLarge("t");
    database.execute("grant select on t to %s; alter user %<s connection limit 1".formatted(user));

    TableReport report =
        report(copyFrom(database.url(user, "secret")).where("id > 1 or pg_sleep(1) is not null"));

    assertThat(idSummary("t")).containsExactly(ALL);
    assertThat(report.notices()).singleElement().asString().contains("one connection", "too many");
  }

  @Test
  void aConnectionCutInMidStreamPublishesNothing() throws Exception {
    createLarge("t");
    database.execute("create table small as select 1 id");
    try (Connection gate = closeGate()) {
      var load =
          startToRun(
              () ->
                  assertFails(
                      copy().where("case when id = 11000 then " + PASS_GATE + " else true end"),
                      ErrorCode.CONNECTION_FAILED,
                      "table public.t",
                      "lost"));
      awaitWaiting("advisory", 1);
      database.execute(
          "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'");
      load.join();
      gate.rollback();
    }
    assertThat(duckDb().tables()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"select pg_advisory_xact_lock(1)", "lock t"})
  void aCancellationFreesBlockedReaders(String obstacle) throws Exception {
    createLarge("t");
    Cancellation cancellation = new Cancellation();
    try (Connection blocker = hold(obstacle)) {
      var load =
          startToRun(
              () ->
                  assertFails(
                      copy().where(PASS_GATE).cancellation(cancellation), ErrorCode.CANCELLED));
      awaitBlockedStatement();
      cancellation.cancel();
      load.join();
      blocker.rollback();
    }
    assertThat(duckDb().tables()).isEmpty();
  }

  @Test
  void aTableCanReplaceItsOwnRowsButNotByTruncating() {
    database.execute("create table t as select generate_series(1, 3) id");
    Load load = Load.from(database.url()).to(database.url()).where("id > 1").mode(Mode.REPLACE);

    load.run();
    assertFails(load.truncate(), ErrorCode.INVALID_OPTION, "--truncate");

    assertThat(rows()).containsExactly("2", "3");
  }
}
