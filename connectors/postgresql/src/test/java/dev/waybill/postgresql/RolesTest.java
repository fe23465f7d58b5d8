package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.postgresql.connect.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a second role with few rights can see of a load, and do to it. */
class RolesTest extends PostgresFixture {
  private static final String ONE = "select 1 as id";

  /** The history as the first release made it. */
  private static final String LOOSE_HISTORY =
      """
      create schema _waybill;
      create table _waybill.loads (load_id text primary key,
        committed_at timestamptz not null default clock_timestamp(),
        loaded_by text not null default current_user, waybill text not null);
      create table _waybill.states (schema_name text, table_name text, version bigint not null,
        state text not null, primary key (schema_name, table_name));
      alter table _waybill.loads enable row level security;
      alter table _waybill.states enable row level security;
      create policy own_role on _waybill.loads using (
        loaded_by in (select rolname::text from pg_roles where pg_has_role(oid, 'USAGE')));
      create policy may_load on _waybill.states using (true);
      grant usage on schema _waybill to public;
      grant select, insert on _waybill.loads to public;
      grant select, insert, update on _waybill.states to public;""";

  private final String other = server.newUser("secret");
  private final String asOther = database.url(other, "secret");

  private void executeAsOther(String sql) {
    database.execute("set role " + other + "; " + sql);
  }

  private List<String> stages() {
    return database.rows(
        "select oid::regclass from pg_class where relname ~ '^_waybill_stage' and relkind = 'r'");
  }

  private void protectPay() {
    database.execute(
        """
        create schema hr; grant usage on schema hr to %1$s;
        alter default privileges in schema hr grant all on tables to %1$s;
        create table hr.pay (id bigint, amount bigint); revoke all on hr.pay from %1$s"""
            .formatted(other));
  }

  private void assertHidden(List<String> tables) {
    assertThat(tables).isNotEmpty();
    for (String table : tables) {
      assertThatThrownBy(() -> executeAsOther("table " + table))
          .hasMessageContaining("permission denied");
    }
  }

  @Test
  void theStageOfAMergeIsHidden() throws Exception {
    protectPay();
    try (Connection holder = database.connect();
        Statement statement = holder.createStatement()) {
      statement.execute("begin; lock table hr.pay in share mode");
      CompletableFuture<Waybill> merge =
          CompletableFuture.supplyAsync(
              query("select 1 as id, 900 as amount").table("hr.pay").mode(Mode.MERGE).key("id")
                  ::run);
      awaitBlockedStatement();
      assertHidden(stages());
      statement.execute("commit");
      assertThat(merge.get().rowsLoaded()).isEqualTo(1);
    }
  }

  @Test
  void keptPartsAreHiddenEvenFromOneWhoBypassesPolicies() throws IOException {
    protectPay();
    database.execute("alter role " + other + " bypassrls");
    Path file = Files.writeString(folder.resolve("pay.csv"), "id,amount\n1,900\n");
    Load load = Load.from(file).to(database.url()).table("hr.pay").mode(Mode.APPEND).resume();
    assertFails(load.check("amount < 0"), ErrorCode.CHECK_FAILED);
    assertHidden(stages());
  }

  @Test
  void thoseWhoDumpTheDatabaseCanStillReadEveryTable() throws IOException {
    String backup = server.newUser("secret");
    database.execute(
        """
        alter database %s owner to %s; create table t (id bigint); alter table t owner to %2$s;
        grant pg_read_all_data to %s"""
            .formatted(database.name(), other, backup));
    append(ONE).cursor("id").run();
    Path file = Files.writeString(folder.resolve("more.csv"), "id\n2\n");
    Load unfinished = Load.from(file).to(database.url()).table("t").mode(Mode.APPEND).resume();
    assertFails(unfinished.check("id < 0"), ErrorCode.CHECK_FAILED);

    List<String> tables =
        database.rows("select oid::regclass from pg_class where oid >= 16384 and relkind = 'r'");
    assertThat(tables).hasSize(5);
    for (String role : List.of(other, backup)) {
      for (String table : tables) {
        // As pg_dump reads.
        assertThatCode(
                () ->
                    database.execute(
                        "set role %s; set row_security = off; table %s".formatted(role, table)))
            .doesNotThrowAnyException();
      }
    }
  }

  @Test
  void aRoleThatOnlyReadsCannotWriteOrEmptyTheHistory() {
    database.execute("alter default privileges grant all on tables to " + other);
    query(ONE).loadId("first").run();
    database.execute("revoke all on t from " + other + "; grant select on t to " + other);

    for (String attempt :
        List.of(
            "insert into _waybill.loads (load_id, waybill) values ('nightly-1', '{}')",
            "insert into _waybill.new_loads values ('nightly-1', '{}')",
            "insert into _waybill.states values ('public', 't', 99, '{}')",
            "insert into _waybill.new_states values ('public', 't', 99, '{}')",
            "table _waybill.loads",
            "table _waybill.states",
            "lock _waybill.visible_states in share mode",
            "lock _waybill.new_states in share mode",
            "truncate _waybill.loads",
            "truncate _waybill.states")) {
      assertThatThrownBy(() -> executeAsOther(attempt))
          .hasMessageMatching("(?s).*(check option|permission denied).*");
    }
  }

  @Test
  void aLooseHistoryIsTightenedAndAStrangersEntryStopsNothing() {
    database.execute(LOOSE_HISTORY + "create table t (id int)");
    executeAsOther("insert into _waybill.loads (load_id, waybill) values ('nightly-1', 'x')");

    Load nightly = append(ONE).loadId("nightly-1");
    assertThat(nightly.run().status()).isEqualTo(Waybill.Status.COMMITTED);
    assertThat(nightly.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);

    assertThat(rows()).containsExactly("1");
    assertThat(dev.waybill.History.of(database.url(), 10))
        .anyMatch(waybill -> waybill.contains("nightly-1"));
    assertThatThrownBy(
            () ->
                executeAsOther("insert into _waybill.loads (load_id, waybill) values ('n', '{}')"))
        .hasMessageContaining("permission denied");
  }

  @Test
  void aCopyOfOurWaybillUnderTomorrowsIdStopsNothing() {
    database.execute(
        "create table t (id int); create table own (id int); grant all on own to " + other);
    append(ONE).loadId("night-1").run();
    String copy = database.rows("select waybill from _waybill.loads").get(0);
    executeAsOther(
        "insert into _waybill.new_loads values ('night-2', %s)"
            .formatted(Sql.literal(copy.replace("night-1", "night-2"))));

    append("select 2 as id").loadId("night-2").run();

    assertThat(rows()).containsExactly("1", "2");
  }

  @Test
  void twoRolesMayUseOneIdForTablesOfTheirOwnButNotForOneTable() {
    String third = server.newUser("secret");
    String asThird = database.url(third, "secret");
    query(ONE).run();
    database.execute(
        "create table u (id int); grant insert on u to %s; grant insert on t to %s, %1$s"
            .formatted(other, third));

    append(ONE).to(asThird).loadId("night").run();
    assertFails(append(ONE).to(asOther).loadId("night"), ErrorCode.INVALID_OPTION, third);
    assertThat(append(ONE).loadId("night").run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    Load own = append(ONE).to(asOther).table("u").loadId("night");
    own.run();

    assertThat(own.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    assertThat(rows()).hasSize(2);
    assertThat(database.rows("table u")).containsExactly("1");
  }

  @Test
  void aCursorIsHiddenFromAWriterWhoMayNotReadTheTableUnlessItIsTheirs() {
    query("select 900 as id").cursor("id").run();
    database.execute("create table u (id int); grant insert on t, u to " + other);
    append(ONE).to(asOther).table("u").cursor("id").cursorName("shop").run();
    append("from range(1, 3) r(id)").table("u").cursor("id").cursorName("shop").run();
    append("from range(1, 4) r(id)").to(asOther).table("u").cursor("id").cursorName("shop").run();

    assertThat(database.rows("table u")).containsExactly("1", "2", "3");
    Load.from(asOther)
        .withQuery("table _waybill.visible_states")
        .to(database.url())
        .table("seen")
        .run();
    assertThat(database.rows("select table_name from seen")).containsExactly("u");
    assertFails(
        append(ONE).to(asOther).cursor("id").cursorName("new"),
        ErrorCode.ACCESS_DENIED,
        "grant this user SELECT");
  }

  @Test
  void theCursorOfADroppedTableIsHiddenAndEndsWithANewTable() {
    query("select 900 as id").cursor("id").cursorName("shop").run();
    database.execute("drop table t; grant create on schema public to " + other);
    Load.from(asOther)
        .withQuery("table _waybill.visible_states")
        .to(database.url())
        .table("seen")
        .run();
    assertThat(database.rows("table seen")).isEmpty();

    query(ONE).to(asOther).cursor("id").cursorName("shop").run();
    append("from range(1, 3) r(id)").to(asOther).cursor("id").cursorName("shop").run();

    assertThat(rows()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"statement_timeout", "transaction_timeout", "idle_in_transaction_session_timeout"})
  void theRolesTimeoutsAreLifted(String timeout) {
    assumeFalse(database.rows("select from pg_settings where name = '" + timeout + "'").isEmpty());
    database.execute(
        """
        create function slow() returns boolean language sql as 'select pg_sleep(0.6) is not null';
        create table t (id int primary key check (slow()));
        grant all on t to %1$s; grant create on schema public to %1$s;
        alter role %1$s set %2$s = '500ms'"""
            .formatted(other, timeout));

    query(ONE).to(asOther).mode(Mode.MERGE).run();

    assertThat(rows()).containsExactly("1");
  }
}
