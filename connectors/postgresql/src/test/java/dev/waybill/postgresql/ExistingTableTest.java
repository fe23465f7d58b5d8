package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExistingTableTest extends PostgresFixture {
  private void trigger(String when, String body) {
    database.execute(
        "create function f() returns trigger language plpgsql as $$ begin %s; end $$; create trigger f %s on t for each row execute function f()"
            .formatted(body, when));
  }

  private String userWith(String grants) {
    String user = server.newUser("secret");
    database.execute(
        "grant %s to %s; revoke temp on database %s from public"
            .formatted(grants, user, database.name()));
    return user;
  }

  @Test
  void replaceKeepsViewGrantIndexAndComment() {
    database.execute(
        """
        create table t (id int); insert into t values (1); create view v as table t;
        create index i on t (id); comment on table t is 'kept'; grant select on t to public""");
    for (Load load : List.of(replace("select 8 as id"), replace("select 8 as id").truncate())) {
      load.run();
      assertThat(
              database.rows(
                  "select id, obj_description('t'::regclass), to_regclass('i'), has_table_privilege('public', 't', 'select') from v"))
          .containsExactly("8|kept|i|t");
    }
  }

  @Test
  void refusedReplaceKeepsTheOldRows() throws IOException {
    database.execute(
        "create table t (id int not null, s text); insert into t values (1), (2), (3)");
    assertFails(
        appendCsv("id,s\n8,a\n,b\n").mode(Mode.REPLACE),
        ErrorCode.VALUE_REFUSED,
        "in.csv line 3, column \"id\"",
        "NOT NULL");
    assertThat(database.rows("select id from t order by 1")).containsExactly("1", "2", "3");
  }

  @Test
  void snapshotReaderKeepsSeeingTheOldRows() throws SQLException {
    database.execute("create table t (id int); insert into t values (1)");
    try (Connection reader = database.connect();
        Statement statement = reader.createStatement()) {
      statement.execute("begin isolation level repeatable read; select 1");
      replace("select 8 as id").run();
      ResultSet seen = statement.executeQuery("select array_agg(id)::text from t");
      seen.next();
      assertThat(seen.getString(1)).isEqualTo("{1}");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"on delete cascade", "on delete set null", "on delete restrict", ""})
  void replaceLeavesChildRowsAlone(String action) {
    database.execute(
        "create table t (id int primary key); create table child (id int references t %s); insert into t values (1); insert into child values (1)"
            .formatted(action));
    assertFails(replace("select 1 as id"), ErrorCode.CONSTRAINT_VIOLATED, "child_id_fkey");
    assertFails(
        replace("select 1 as id").truncate(), ErrorCode.CONSTRAINT_VIOLATED, "child_id_fkey");
    assertThat(database.rows("table child")).containsExactly("1");
  }

  @Test
  void deferrableKeyIsCheckedAtTheCommit() {
    database.execute(
        "create table t (id int primary key); create table child (id int references t deferrable); insert into t values (1); insert into child values (1)");
    assertFails(
        replace("select 2 as id"), ErrorCode.CONSTRAINT_VIOLATED, "child_id_fkey", "(id)=(1)");
    replace("select unnest([1, 2]) as id").run();
    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void partitionsAreRoutedAndTheirKeysRespected() {
    database.execute(
        """
        create table t (id int primary key) partition by range (id);
        create table low partition of t for values from (0) to (10);
        create table high partition of t for values from (10) to (20); insert into t values (1), (11)""");
    replace("select unnest([2, 12]) as id").run();
    assertThat(database.rows("select tableoid::regclass, id from t order by 2"))
        .containsExactly("low|2", "high|12");
    assertFails(append("select 20 as id"), ErrorCode.VALUE_REFUSED, "no partition");
    database.execute("create table child (id int references low on delete cascade)");
    assertFails(replace("select 2 as id"), ErrorCode.CONSTRAINT_VIOLATED, "cascade");
  }

  @Test
  void replaceWaitsForAnotherWriter() throws Exception {
    database.execute("create table t (id int)");
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("begin; insert into t values (1)");
      CompletableFuture<Waybill> load =
          CompletableFuture.supplyAsync(replace("select 8 as id")::run);
      awaitBlockedStatement();
      statement.execute("commit");
      load.get();
    }
    assertThat(rows()).containsExactly("8");
  }

  @Test
  void rowsThatATriggerKeepsStopAReplace() {
    database.execute("create table t (id int); insert into t values (1)");
    trigger("before delete", "return null");
    assertFails(replace("select 8 as id"), ErrorCode.CONSTRAINT_VIOLATED, "keeps old rows");
  }

  @Test
  void rowLevelSecurityHolds() {
    database.execute(
        "create table t (id int); insert into t values (1), (100); alter table t enable row level security; create policy p on t using (id < 10); grant all on t to public");
    String url = database.url(server.newUser("secret"), "secret");
    assertFails(
        append("select 50 as id").to(url), ErrorCode.CONSTRAINT_VIOLATED, "row-level security");
    assertFails(
        replace("select 2 as id").truncate().to(url), ErrorCode.ACCESS_DENIED, "--truncate");
    assertThat(report(replace("select 2 as id").to(url)).notices())
        .anyMatch(notice -> notice.contains("row-level security"));
    assertThat(rows()).containsExactly("2", "100");
  }

  @Test
  void insertPrivilegeIsEnoughToAppend() {
    database.execute("create table t (id int generated by default as identity)");
    String url = database.url(userWith("insert on t"), "secret");
    assertThat(report(append("select 8 as id").to(url)).notices())
        .anyMatch(notice -> notice.contains("t_id_seq"));
    assertFails(replace("select 9 as id").to(url), ErrorCode.ACCESS_DENIED, "permission denied");
    assertThat(rows()).containsExactly("8");
  }

  @Test
  void sequencesMoveOnlyForward() {
    database.execute(
        "create table t (a int generated always as identity, b bigserial, c int generated by default as identity (increment -1), d int generated by default as identity (start 1000))");
    append("select 41 as a, 1 as b, -7 as c, 5 as d").run();
    assertThat(database.rows("insert into t default values returning *"))
        .containsExactly("42|2|-8|1000");
  }

  @Test
  void rowsKeepTheirOrderAndDefaultsFillTheRest() {
    database.execute(
        "create table t (id serial, i int, s text, twice int generated always as (2 * i) stored)");
    append("select i + 1 as i, repeat('x', 100) as s from range(150000) r(i)").run();
    assertThat(database.rows("select count(*) from t where id = i and twice = 2 * i"))
        .containsExactly("150000");
    assertFails(append("select 1 as twice"), ErrorCode.COLUMN_MISMATCH, "twice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"notice", "info"})
  void triggersFillDropAndTalk(String level) {
    database.execute("create table t (id int, s text, filled int not null)");
    trigger(
        "before insert",
        "raise "
            + level
            + " '%', new.s; new.filled = 1; return case when new.id % 4 > 0 then new end");
    TableReport report =
        report(append("select i as id, repeat('x', 2000) as s from range(12000) r(i)"));
    assertThat(List.of(report.rowsLoaded(), report.rowsSkipped())).containsExactly(9000L, 3000L);
    assertThat(report.notices()).anyMatch(notice -> notice.contains("dropped rows"));
    assertThat(database.rows("select sum(filled) from t")).containsExactly("9000");
  }

  @Test
  void rowMayReferToAMuchLaterOne() {
    database.execute("create table t (id int primary key, boss int references t, s text)");
    append("select i as id, 19999 as boss, repeat('x', 1000) as s from range(20000) r(i)").run();
    assertThat(database.rows("select count(*) from t")).containsExactly("20000");
  }

  @Test
  void viewTakesAnAppend() {
    database.execute("create table base (id int); create view t as table base");
    append("select 1 as id").check("count(*) = 1").run();
    assertThat(database.rows("table base")).containsExactly("1");
  }

  @Test
  void checkSeesOnlyTheNewRows() {
    database.execute("create table t (id int); insert into t values (-1)");
    assertFails(append("select 0 as id").check("id > 0"), ErrorCode.CHECK_FAILED);
    append("select 1 as id").check("t.id > 0 -- positive").check("count(*) = 1").run();
    assertThat(rows()).containsExactly("-1", "1");
  }

  @ParameterizedTest
  @CsvSource({"+02:00, 10:00:00", "Asia/Kolkata, 06:30:00", "UTC, 12:00:00"})
  void sessionUsesTheLoadsTimeZone(String zone, String utc) {
    database.execute(
        "create table t (id int, at timestamptz default '2031-05-06 12:00'::timestamp)");
    append("select 1 as id").timeZone(ZoneId.of(zone)).run();
    assertThat(rows()).containsExactly("1|2031-05-06 " + utc + "+00");
  }
}
