package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.PgBouncer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What following a log does to its source, and how a gap in it is met. */
class LogSafetyTest extends LogFixture {
  @Test
  void aUserWithoutRightsIsGivenStatementsThatWork() {
    String user = server.newUser("secret");
    database.execute(TABLE + "grant select on t to " + user);
    Load sync = copyFrom(database.url(user, "secret")).log();
    String message = TargetTestBase.refusal(sync).getMessage();
    assertThat(made()).isEmpty();
    database.execute(message.substring(message.indexOf("run: ") + "run: ".length()));
    sync.run();
    database.execute(
        "insert into t values (3); create table u (id int primary key); grant select on u to "
            + user);
    String notice = logged(sync).notices().get(0);
    database.execute(notice.substring(notice.indexOf("ALTER PUBLICATION")));
    sync.run();
    database.execute("insert into u values (1)");
    assertThat(sync.run().tables())
        .allMatch(table -> table.decisions().contains("read from the log"));
    assertThat(copied("select id from u")).containsExactly("1");
    assertThat(sync.dropLog())
        .anyMatch(removed -> removed.contains("its owner must run: DROP PUBLICATION"));
  }

  @Test
  void aServerWhoseLogCannotBeDecodedIsRefusedBeforeAnythingIsMade() {
    PostgresServer.Database plain = PostgresServer.shared().newDatabase();
    plain.execute(TABLE);
    assertFails(
        copyFrom(plain.url()).log(),
        ErrorCode.ACCESS_DENIED,
        "ALTER SYSTEM SET wal_level = logical;",
        "restart");
    assertThat(plain.rows("select from pg_publication")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "drop constraint t_pkey",
        "replica identity nothing",
        "drop constraint t_pkey, add primary key (id) deferrable"
      })
  void aTableWithoutAReplicaIdentityIsNotPublishedOrIsTakenOut(String change) {
    database.execute(TABLE);
    sync().run();
    database.execute("alter table t " + change + "; create table keyless as select 1 as id");
    sync().run();
    database.execute(
        "update t set v = 'new'; delete from t where id = 2; update keyless set id = 2");
    sync().run();
    assertCopied("id, v");
    assertThat(copied("select id from keyless")).containsExactly("2");
  }

  @Test
  void aFailedFirstRunAndADryRunLeaveNothingAndDroppingRemovesAll() {
    database.execute(TABLE);
    assertThat(report(sync().dryRun()).notices())
        .anyMatch(notice -> notice.contains("CREATE PUBLICATION"));
    assertFails(sync().check("id > 1"), ErrorCode.CHECK_FAILED);
    assertThat(made()).isEmpty();
    copy().log("shop").run();
    assertThat(made()).containsExactly("waybill_shop", "waybill_shop");
    assertThat(sync().dropLog())
        .containsExactly(
            "the position of 1 table", "slot waybill_shop", "publication waybill_shop");
    assertThat(made()).isEmpty();
    assertThat(sync().dropLog()).isEmpty();
  }

  @Test
  void aFirstRunThatIsCutOffLeavesNoSlot() throws Exception {
    database.execute(TABLE);
    try (TcpProxy proxy =
        new TcpProxy(
            server.port(),
            "FROM ONLY \"public\".\"t\" WHERE true AND",
            TcpProxy.Fault.CUT_EVERYTHING)) {
      assertThat(TargetTestBase.refusal(copyFrom(proxy.in(database.url())).log())).isNotNull();
      assertThat(proxy.hasStruck()).isTrue();
    }
    await(
        "select where not exists (select from pg_replication_slots where database = current_database())");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select pg_drop_replication_slot('waybill_gap') | slot waybill_gap is gone
      drop publication waybill_gap | publication waybill_gap is gone
      select pg_drop_replication_slot('waybill_gap'), pg_create_logical_replication_slot('waybill_gap', 'pgoutput') | is ahead of this copy
      """)
  void aGapIsRefusedWithAWayToStartOver(String damage, String words) {
    database.execute(TABLE);
    Load sync = copy().log("gap");
    sync.run();
    database.execute("delete from t where id = 1");
    database.execute(damage);
    assertFails(sync, ErrorCode.STATE_MISMATCH, words, "--drop-log");
    sync.dropLog();
    sync.run();
    database.execute("insert into t values (3)");
    logged(sync);
    assertCopied("id, v");
  }

  @Test
  void aSlotWhoseLogWasRemovedIsRefused() throws InterruptedException {
    database.execute(TABLE);
    sync().run();
    database.execute("alter system set max_slot_wal_keep_size = 0");
    try {
      database.execute("select pg_reload_conf()");
      await("select where current_setting('max_slot_wal_keep_size') = '0'");
      for (String step :
          List.of(
              "update t set v = v", "select pg_switch_wal()", "update t set v = v", "checkpoint")) {
        database.execute(step);
      }
    } finally {
      database.execute("alter system reset max_slot_wal_keep_size");
      database.execute("select pg_reload_conf()");
    }
    assertFails(sync(), ErrorCode.STATE_MISMATCH, "max_slot_wal_keep_size");
  }

  @Test
  void anotherServerAndARestoredCopyAreRefused() throws IOException {
    database.execute(TABLE);
    sync().run();
    PostgresServer.Database other = PostgresServer.shared().newDatabase();
    other.execute(TABLE);
    assertFails(copyFrom(other.url()).log(), ErrorCode.STATE_MISMATCH, "is not the server");
    Path backup = Files.copy(Path.of(duckDb().location()), folder.resolve("backup"));
    database.execute("insert into t values (3)");
    sync().run();
    Files.copy(backup, Path.of(duckDb().location()), StandardCopyOption.REPLACE_EXISTING);
    assertFails(sync(), ErrorCode.STATE_MISMATCH, "the copy was restored");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableThatWasLeftOutForAWhileIsCompared(boolean byHand) {
    database.execute(TABLE + "create table u (id int primary key)");
    Load all = copy().log("some" + byHand);
    all.run();
    if (byHand) {
      database.execute("alter publication waybill_sometrue drop table t");
    } else {
      sync().exclude("t").run();
    }
    database.execute("delete from t where id = 1");
    if (byHand) {
      database.execute("alter publication waybill_sometrue add table t");
    } else {
      sync().exclude("t").run();
    }
    all.run();
    assertCopied("id, v");
  }

  @Test
  void aCloneWithAnotherNameLeavesTheSlotOfItsOriginalAlone() throws IOException {
    database.execute(TABLE + "create table u (id int primary key)");
    Load original = copy().fromTable("t").log("original");
    original.run();
    Path clone = Files.copy(Path.of(duckDb().location()), folder.resolve("clone.duckdb"));
    Path stale = Files.copy(clone, folder.resolve("stale.duckdb"));
    database.execute("insert into t values (3)");
    assertThat(report(copy().fromTable("t").to(clone).log("clone")).notices())
        .anyMatch(notice -> notice.contains("--log-name original"));
    logged(original);
    assertThat(sync().to(stale).dropLog())
        .contains("but not slot waybill_original, which another copy has moved on");
    assertFails(
        copy().fromTable("u").to(folder.resolve("other.duckdb")).log("original"),
        ErrorCode.INVALID_OPTION,
        "another --log-name");
    database.execute("insert into t values (4)");
    logged(original);
    assertCopied("id, v");
  }

  @Test
  void aFirstRunWaitsForOpenTransactionsAndMissesNoneOfTheirRows() throws Exception {
    database.execute(TABLE);
    try (Connection open = begin("insert into t values (3)")) {
      CompletableFuture<Waybill> first = CompletableFuture.supplyAsync(sync()::run);
      await("select from pg_publication");
      assertThat(made()).hasSize(1);
      open.commit();
      assertThat(first.get().rowsLoaded()).isEqualTo(3);
    }
  }

  @Test
  void theSlotHearsOfAPositionOnlyOnceThatIsCommitted() {
    database.execute(TABLE);
    sync().run();
    for (String fault : List.of("lostrequest", "lostreply")) {
      database.execute("update t set v = v || '!'");
      Throwable lost = catchThrowable(sync().to(fault + "://" + duckDb().location())::run);
      assertThat(lost == null)
          .as("the history shows the commit")
          .isEqualTo(fault.equals("lostreply"));
      assertThat(logged(sync()).rowsRead()).isEqualTo(fault.equals("lostreply") ? 0 : 2);
      assertCopied("id, v");
    }
  }

  @Test
  void followingMovesTheSlotWhileIdleAndKeepsTheHistoryShort() {
    database.execute(TABLE + "create table other (v text)");
    Cancellation stop = new Cancellation();
    List<Waybill> commits = new ArrayList<>();
    sync()
        .fromTable("t")
        .cancellation(stop)
        .follow(
            Duration.ofMillis(1),
            commit -> {
              commits.add(commit);
              if (commits.size() < 4) {
                database.execute("update t set v = v || '!'");
              } else if (commits.size() == 4) {
                database.execute(
                    "select pg_logical_emit_message(true, 'other', repeat('x', 17000000))");
              } else {
                stop.cancel();
              }
            },
            failure -> {
              throw failure;
            });
    assertThat(commits.get(4).rowsLoaded()).isZero();
    assertThat(commits.get(4).log().heldBytes()).isNotNull();
    assertThat(
            database.rows(
                "select pg_current_wal_lsn() - confirmed_flush_lsn < 1e6 from pg_replication_slots where database = current_database()"))
        .containsExactly("t");
    assertThat(copied("select load_id from _waybill.loads"))
        .containsExactlyInAnyOrder(commits.get(0).loadId(), commits.get(4).loadId());
  }

  @Test
  void itWorksBehindAPoolerAndIntoTheSameServer() throws IOException {
    database.execute(TABLE);
    PostgresServer.Database other = server.newDatabase();
    try (PgBouncer pooler = new PgBouncer(server, 5, Map.of(), Map.of())) {
      Load sync = Load.from(pooler.in(database.url())).to(other.url()).log();
      sync.run();
      database.execute("update t set id = 3 where id = 1");
      logged(sync);
    }
    assertThat(other.rows("select * from t order by 1")).isEqualTo(rows());
  }
}
