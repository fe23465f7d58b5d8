package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All that can happen to a table whose log is followed. */
class LogChangesTest extends LogFixture {
  private static final String LARGE =
      "(select string_agg(md5(%s || i), '') from generate_series(1, %s) i)";

  @Test
  void onlyTheLastChangeOfAKeyCountsAndTheTableIsNotRead() {
    database.execute(TABLE + "insert into t values (3, 'c')");
    sync().run();
    database.execute(
        """
        update t set v = 'x' where id = 1; update t set v = 'y' where id = 1; update t set id = 20 where id = 2;
        insert into t values (4, 'd'), (5, 'e'); delete from t where id in (3, 4)""");
    Waybill waybill = sync().run();
    assertThat(waybill.tables().get(0).merged()).isEqualTo(new MergeCounts(2, 1, 0, 2));
    assertThat(waybill.tables().get(0).rowsRead()).isEqualTo(3);
    assertThat(waybill.log().lag()).isBetween(Duration.ZERO, Duration.ofMinutes(2));
    assertCopied("id, v");
    assertThat(logged(sync()).rowsRead()).isZero();
    database.execute("delete from t");
    assertThat(logged(sync()).merged()).isEqualTo(new MergeCounts(0, 0, 0, 3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "full"})
  void largeValuesThatAnUpdateLeavesOutAreKeptAlsoInAKey(String identity) {
    database.execute(
        """
        create table t (id text primary key, n int, v text); alter table t replica identity %s, alter id set storage external;
        insert into t values (%s, 1, %s), ('b', 2, %3$s), ('c', 3, %3$s)"""
            .formatted(identity, LARGE.formatted("'k'", 70), LARGE.formatted("'v'", 400)));
    sync().run();
    database.execute("update t set n = n + 10; update t set id = 'moved' where id = 'b'");
    assertThat(logged(sync()).merged()).isEqualTo(new MergeCounts(1, 2, 0, 1));
    assertCopied("md5(id), n, md5(v)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      smallint | -7 | true
      numeric(20) | 12345678901234567890 | true
      numeric(9,2) | 1.25 | false
      char(4) | it'' | true
      uuid | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | true
      bytea | \\x00ff5c | true
      date | 1969-12-31 | true
      date | infinity | false
      timestamp(3) | 1969-12-31 23:59:59.999 | true
      timestamptz | 2024-03-31 02:30:00+05:45 | true
      inet | 10.0.0.1 | false
      """)
  void aRowIsFoundAndDeletedByAKeyOfAnyType(String type, String value, boolean isLogged) {
    database.execute(
        "create table t (k %s, n int, twice int generated always as (2 * n) stored, primary key (k, n)); insert into t values ('%s', 1)"
            .formatted(type, value));
    Load sync = sync().timeZone(ZoneId.of("Asia/Tokyo"));
    sync.run();
    database.execute("update t set n = 2");
    assertThat(report(sync).decisions().contains("read from the log")).isEqualTo(isLogged);
    assertCopied("n, twice");
  }

  @Test
  void keysMayPassEachOtherWhereThePrimaryKeyIsDeferred() {
    database.execute(
        TABLE.replace("primary key", "primary key deferrable")
            + "alter table t replica identity full");
    sync().run();
    database.execute("update t set id = id + 1");
    logged(sync());
    assertCopied("id, v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      truncate t; insert into t values (2, 'new') | truncated | id, v
      alter table t add w int default 7 | definition | id, v, w
      alter table t alter v type text using upper(v) | definition | id, v
      alter table t rename v to w | definition | id, w
      alter table t alter id type bigint | definition | id, v
      alter table t drop v | definition | id
      drop table t; create table t (id int primary key); insert into t values (7) | definition | id
      """)
  void whatTheLogCannotTellIsFoundByComparingOnce(String change, String reason, String columns) {
    database.execute(TABLE);
    sync().run();
    database.execute("insert into t values (3, 'c'); " + change + "; insert into t values (4)");
    assertCompared(sync(), reason);
    assertCopied(columns);
    database.execute("insert into t values (5)");
    assertThat(logged(sync()).rowsRead()).isOne();
  }

  @Test
  void partitionsReportAsTheirTableWhateverTheirOrderOfColumns() {
    database.execute(
        """
        create table t (id int primary key, v text) partition by range (id);
        create table low partition of t for values from (0) to (10);
        create table high (v text, id int not null); alter table t attach partition high for values from (10) to (20);
        insert into t values (1, 'a'), (11, 'b')""");
    sync().run();
    database.execute("update t set id = 12 where id = 1; update high set v = 'c' where id = 11");
    assertThat(logged(sync()).merged()).isEqualTo(new MergeCounts(1, 1, 0, 1));
    database.execute("create table more partition of t default; insert into t values (50, 'd')");
    sync().run();
    database.execute("insert into t values (51, 'e')");
    logged(sync());
    assertCopied("id, v");
  }

  @Test
  void aNewTableMissesNothingThatWasWrittenBeforeItWasPublished() throws SQLException {
    database.execute(TABLE.replace(" t ", " u "));
    sync().run();
    database.execute(TABLE);
    try (Connection early = begin("insert into t values (3, 'early')")) {
      sync().run();
      database.execute("insert into u values (3)");
      assertThat(sync().run().tables())
          .anyMatch(
              table -> table.decisions().contains("read from the log") && table.rowsRead() == 1);
      early.commit();
    }
    assertCompared(sync(), "lately");
    database.execute("insert into t values (4, 'late')");
    logged(sync());
    assertCopied("id, v");
  }

  /** A commit that waits for a standby is in the log, and no snapshot sees it. */
  @Test
  void aLoggedCommitThatCannotBeSeenYetArrivesOnceItCan() throws Exception {
    database.execute(TABLE);
    sync().run();
    database.execute("alter system set synchronous_standby_names = 'absent'");
    try {
      database.execute("select pg_reload_conf()");
      await("select where current_setting('synchronous_standby_names') <> ''");
      // The checkpointer is the one that tells the sessions.
      database.execute("checkpoint");
      CompletableFuture<?> waiting =
          CompletableFuture.runAsync(
              () ->
                  database.execute(
                      "set synchronous_commit = on; insert into t values (3, 'waits')"));
      await("select from pg_stat_activity where wait_event = 'SyncRep'");
      database.execute("insert into t values (4, 'passes')");
      assertThat(logged(sync()).rowsRead()).isOne();
      database.execute(
          "select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'SyncRep'");
      waiting.get();
    } finally {
      database.execute("alter system reset synchronous_standby_names");
      database.execute("select pg_reload_conf()");
    }
    assertThat(logged(sync()).rowsRead()).isOne();
    assertCopied("id, v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"numeric | 2.5 | NaN", "int[] | {2} | {{1,2},{3,4}}"})
  void aColumnThatBecomesTextIsSpelledAsInAPlainLoad(String type, String usual, String odd) {
    database.execute(
        "create table t (id int primary key, v %s); insert into t values (1, '%s'), (2, '%2$s')"
            .formatted(type, usual));
    List<Load> syncs = List.of(sync(), copy().table("plain").sync());
    syncs.forEach(Load::run);
    database.execute("update t set v = '%s' where id = 1".formatted(odd));
    syncs.forEach(Load::run);
    assertThat(copied("select v from t union all select v from plain"))
        .containsExactlyInAnyOrder(odd, usual, odd, usual);
  }

  @Test
  void aCopyThatWasEmptiedIsFilledAgain() {
    database.execute(TABLE);
    sync().run();
    duckDb().execute("delete from t");
    assertCompared(sync(), "emptied");
    assertCopied("id, v");
  }

  @Test
  void softDeletesAndVersionsComeFromTheLog() {
    database.execute(TABLE);
    Load soft = sync().table("soft").deletes(Deletes.SOFT);
    Load versions = sync().table("versions").mode(Mode.SCD2);
    for (String change :
        List.of(
            "select",
            "update t set v = 'x' where id = 1; delete from t where id = 2",
            "insert into t values (2, 'back')")) {
      database.execute(change);
      soft.run();
      versions.run();
    }
    database.execute("delete from t where id = 1");
    logged(soft);
    logged(versions);
    assertThat(copied("select v || (_deleted_at is null) from soft order by id"))
        .containsExactly("xfalse", "backtrue");
    assertThat(copied("select v || (_valid_to is null) from versions order by id, _valid_from"))
        .containsExactly("afalse", "xfalse", "bfalse", "backtrue");
  }

  @Test
  void rowsEnterAndLeaveAConditionAndOthersRowsStay() {
    database.execute(TABLE + "insert into t values (3, 'a')");
    Load sync = sync().select("id, v as w, v").where("v = 'a'");
    sync.run();
    duckDb().execute("insert into t values (9, 'other', 'other')");
    database.execute(
        "update t set v = case v when 'a' then 'b' else 'a' end where id < 3; insert into t values (9, 'z')");
    logged(sync);
    assertThat(copied("select id || w from t order by id")).containsExactly("2a", "3a", "9other");
    assertCompared(sync.where("v = 'a' and now() > '2020-01-01'"), "options have changed");
    assertCompared(sync, "--where");
  }

  @Test
  void aBadValueStopsTheSyncOnlyUntilItIsMended() {
    database.execute(
        "create table t (id int primary key, at timestamp); insert into t values (1, '2031-01-01')");
    duckDb().execute("create table t (id int, \"at\" timestamp check (\"at\" > '2000-01-01'))");
    sync().run();
    database.execute("update t set at = '1999-01-01'; insert into t values (2, '2032-01-01')");
    assertFails(sync(), ErrorCode.VALUE_REFUSED, "id = 1");
    assertThat(report(sync().rejects(folder.resolve("bad.jsonl"))).rowsRejected()).isOne();
    assertThat(copied("select year(\"at\") from t order by id")).containsExactly("2031", "2032");
    database.execute(
        "update t set at = '1998-01-01' where id = 1; update t set at = '2033-01-01' where id = 1");
    logged(sync());
    assertThat(copied("select year(\"at\") from t order by id")).containsExactly("2033", "2032");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLongBacklogIsDecodedInStretchesOrElseAtOnce(boolean refusesCopies) {
    database.execute(TABLE);
    String user = server.newUser("secret");
    database.execute(
        "alter role %s replication; alter table t owner to %1$s; grant create on database %s to %1$s"
            .formatted(user, database.name()));
    Load sync = copyFrom(database.url(user, "secret")).log();
    sync.run();
    if (refusesCopies) {
      database.execute(
          "revoke execute on function pg_copy_logical_replication_slot(name, name, boolean) from public");
    }
    for (int step = 3; step < 13; step++) {
      database.execute(
          "select pg_logical_emit_message(true, 'other', repeat('x', 7000000)); insert into t values (%s); update t set v = '%1$s' where id = 1"
              .formatted(step));
    }
    assertThat(logged(sync).merged()).isEqualTo(new MergeCounts(10, 1, 0));
    assertCopied("id, v");
  }

  @Test
  void aTransactionThatDoesNotFitInMemorySpills() {
    database.execute(TABLE);
    sync().run();
    database.execute(
        "insert into t select i, repeat(md5(i::text), 8) from generate_series(3, 60000) i; delete from t where id % 3 = 0");
    assertFails(
        sync().memory(256 << 20).tempLimit(8 << 20),
        ErrorCode.LIMIT_EXCEEDED,
        "the backlog of changes");
    logged(sync().memory(256 << 20));
    assertCopied("count(*), sum(id), max(v)");
  }
}
