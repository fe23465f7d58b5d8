package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import dev.waybill.testkit.PostgresServer.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SourceTablesTest extends SourceFixture {
  private static final String PARTITIONED =
      """
      create table t (id int primary key, pad text) partition by range (id);
      create table t_low partition of t for values from (1) to (1001);
      create table t_high partition of t default partition by hash (id);
      create table t_high_0 partition of t_high for values with (modulus 2, remainder 0);
      create table t_high_1 partition of t_high for values with (modulus 2, remainder 1);
      insert into t select id, repeat('x', 1500) from generate_series(1, 12000) id""";

  @Test
  void aPartitionedTableIsReadOnceWhateverThePatternAlsoMatches() {
    database.execute(PARTITIONED);

    copy().fromTable("t*").run();

    assertThat(duckDb().tables()).containsExactly("t");
    assertThat(idSummary("t")).containsExactly("12000 12000 12000");
  }

  @Test
  void aPartitionCanBeReadOrLeftOutByItself() {
    database.execute(PARTITIONED + "; create table other (id int)");

    copy().exclude("t").run();
    assertThat(duckDb().tables()).containsExactly("other");

    copy().fromTable("t").exclude("t_high").run();
    copy().fromTable("t_high").run();
    assertThat(idSummary("t")).containsExactly("1000 1000 1000");
    assertThat(idSummary("t_high")).containsExactly("11000 11000 12000");
  }

  @Test
  void anInheritanceChildIsReadByItselfOrElseWithItsParent() {
    database.execute(
        """
        create table parent (id int primary key); insert into parent values (1);
        create table a (extra text) inherits (parent); insert into a values (2, 'x');
        create table b () inherits (parent); insert into b values (1), (3)""");

    copy().fromTable("parent").fromTable("a").keepKeys().run();
    assertThat(copied("select id from parent order by 1")).containsExactly("1", "1", "3");
    assertThat(copied("select extra from a")).containsExactly("x");

    copy().mode(Mode.REPLACE).run();
    assertThat(copied("select id from parent")).containsExactly("1");
  }

  @Test
  void viewsAreReadOnlyWhereAPatternMatchesThem() {
    database.execute(
        """
        create schema s; create table s.t as select 1 id; create view s.v as table s.t;
        create materialized view s.m as table s.t;
        create materialized view unfilled as table s.t with no data;
        create extension file_fdw; create server files foreign data wrapper file_fdw;
        create foreign table s.f (id int) server files options (filename 'PG_VERSION')""");

    copy().run();
    assertThat(duckDb().tables()).containsExactly("t");

    copy().fromTable("s.*").mode(Mode.REPLACE).run();
    assertThat(copied("select count(*) from s.f, s.m, s.t, s.v")).containsExactly("1");
    assertFails(
        copy().fromTable("unfilled"), ErrorCode.SOURCE_FAILED, "public.unfilled", "refresh");
  }

  @Test
  void commentsCarryOver() {
    database.execute(
        "create table t (id int); comment on table t is 'it''s t'; comment on column t.id is 'key'");

    copy().select("id as renamed").run();

    assertThat(copied("select comment from duckdb_tables() where table_name = 't'"))
        .containsExactly("it's t");
    assertThat(copied("select comment from duckdb_columns() where column_name = 'renamed'"))
        .containsExactly("key");
  }

  @Test
  void aSelectListThatCombinesRowsSeesAllOfThem() {
    createLarge("t");

    copy().select("count(*) n").table("counted").run();
    copy().select("distinct length(pad) n").table("lengths").splitBy("id").run();
    copy().select("row_number() over () id").table("numbered").run();

    assertThat(copied("from counted")).containsExactly("12000");
    assertThat(copied("from lengths")).containsExactly("1500");
    assertThat(idSummary("numbered")).containsExactly("12000 12000 12000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nullif(id, 7)::text",
        "date '2030-01-01' + nullif(id % 3, 0)",
        "case when id < 40 then 'NaN' else (id / 7.0)::real end",
        "case when id = 1 then -9223372036854775807 else 9223372036854775807 - id end -- wide"
      })
  void anyOrderedExpressionSplitsAView(String key) {
    database.execute("create view v as select generate_series(1, 100) id");

    copy().fromTable("v").splitBy(key).run();

    assertThat(idSummary("v")).containsExactly("100 100 100");
    assertFails(
        copy().fromTable("v").table("w").splitBy("id, id"), ErrorCode.INVALID_OPTION, "one");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, (random() * 1000)::int k from t",
        "select id, row_number() over (order by pg_backend_pid() * id % 97) k from t",
        "select id, (extract(microseconds from now()) * id % 1000)::int k from t",
        "select id, id k from t limit 12000",
        "select id, id k from far"
      })
  void aQueryThatMayDifferEachTimeIsNotSplit(String query) {
    database.execute(
        """
        create table t as select generate_series(1, 12000) id; create extension file_fdw;
        create server files foreign data wrapper file_fdw;
        create foreign table far (id int) server files options (program 'seq 12000')""");

    assertThat(report(copy().withQuery(query).splitBy("k").table("q")).notices())
        .anyMatch(notice -> notice.contains("--split-by"));
    assertThat(idSummary("q")).containsExactly("12000 12000 12000");
    assertThat(report(copy().withQuery("table t").splitBy("id").table("split")).notices())
        .isEmpty();
  }

  @Test
  void aSubqueryThatDrawsLotsRunsOnce() {
    createLarge("t");

    copy().where("id % 4000 = (select floor(random() * 4000))").run();

    assertThat(copied("select count(*) || ' ' || count(distinct id % 4000) from t"))
        .containsExactly("3 1");
  }

  @Test
  void aMissingPrivilegeNamesTheTableAndAColumnsGrantIsEnough() {
    String user = server.newUser("secret");
    createLarge("t");
    database.execute("create table open (id int); grant select on open to " + user);

    assertFails(copyFrom(database.url(user, "secret")), ErrorCode.ACCESS_DENIED, "table public.t");
    assertThat(duckDb().tables()).isEmpty();

    database.execute("grant select (id) on t to " + user);
    copyFrom(database.url(user, "secret")).select("id").run();
    assertThat(idSummary("t")).containsExactly("12000 12000 12000");
  }

  @Test
  void aTableIsReadInPartOnlyWhereTheUserAcceptsRowLevelSecurity() {
    String user = server.newUser("secret");
    database.execute(
        """
        create table t as select generate_series(1, 3) id; grant select on t to %s;
        alter table t enable row level security; create policy few on t using (id < 3)"""
            .formatted(user));
    String url = database.url(user, "secret");

    assertFails(copyFrom(url), ErrorCode.INVALID_OPTION, "public.t", "row_security=on");
    assertThat(report(copyFrom(url + "?row_security=on")).notices())
        .singleElement()
        .asString()
        .contains("row-level");
    assertThat(idSummary("t")).containsExactly("2 2 2");
    assertThat(report(copyFrom(url).withQuery("table t").table("q")).notices()).hasSize(1);
    assertThat(report(copy().table("whole")).notices()).isEmpty();

    database.execute("create policy every on t for select using (true)");
    assertThat(report(copyFrom(url).table("open")).rowsLoaded()).isEqualTo(3);
    database.execute("create policy odd on t as restrictive using (id <> 2)");
    assertFails(copyFrom(url).table("odd"), ErrorCode.INVALID_OPTION, "row_security=on");
  }

  @Test
  void aFailedConnectionShowsNoPassword() {
    String url = database.url(server.newUser("other"), "canary 7'x@");

    assertThat(catchThrowable(copyFrom(url)::run))
        .hasMessageContaining("wrong password")
        .satisfies(e -> assertThat(e + " " + e.getCause()).doesNotContain("canary"));
  }

  @Test
  void aSmallQueryRunsOnceAndNoQueryWrites() {
    database.execute(
        """
        create sequence s;
        create function tick() returns numeric language sql as $$ select set_config('test.ticks',
          (coalesce(current_setting('test.ticks', true), '0')::int + 1)::text, false)::numeric $$""");
    List<String> values = new ArrayList<>();

    read(
        Load.from(database.url()).withQuery("select tick() / 4.0; -- once"),
        (batch, column) -> values.add(ValueText.of(batch.vectors().get(0), column.type()).text(0)));

    assertThat(values).singleElement().asString().matches("0\\.250*");
    assertFails(
        copy().withQuery("select nextval('s')").table("t"), ErrorCode.INVALID_SQL, "read-only");
  }

  @Test
  void wideRowsMakeShortBatches() {
    database.execute("create table t as select repeat('x', 300000) v from generate_series(1, 100)");
    List<Long> sizes = new ArrayList<>();

    read(Load.from(database.url()), (batch, column) -> sizes.add(batch.bytes()));

    assertThat(sizes).hasSizeGreaterThan(10).allMatch(size -> size < 3 << 20);
  }

  private static void read(Load load, BiConsumer<Batch, Column> receiver) {
    List<Column> columns = new ArrayList<>();
    Query.run(
        load,
        new Query.Receiver() {
          @Override
          public void start(List<Column> given) {
            columns.addAll(given);
          }

          @Override
          public void accept(Batch batch) {
            receiver.accept(batch, columns.get(0));
          }
        });
  }

  @Test
  void manyTablesShareAFewConnections() {
    database.execute(
        """
        do $$ begin for i in 1..100 loop
          execute format('create table t%s as select %1$s id', i);
        end loop; end $$""");

    copy().select("id, pg_backend_pid() pid").run();

    List<String> tables = duckDb().tables();
    assertThat(tables).hasSize(100);
    assertThat(
            copied(
                "select distinct pid from (from " + String.join(" union all from ", tables) + ")"))
        .hasSizeLessThanOrEqualTo(3);
  }

  @Test
  void aTableInACloneOfTheDatabaseIsAnotherTable() {
    Database clone = new Database(database.port(), database.name() + "_clone");
    database.execute("create table t as select 1 id");
    // A clone's tables have the same oids.
    database.execute("create database " + clone.name() + " template " + database.name());
    database.execute("update t set id = 2");

    copy().to(clone.url()).mode(Mode.REPLACE).truncate().run();

    assertThat(clone.rows("table t")).containsExactly("2");
    clone.drop();
  }

  @Test
  void twoTablesNeverReplaceOne() {
    database.execute(
        "create table t as select 1 id; create schema main; create table main.t as select 2 id");
    copy().fromTable("t").run();

    assertThat(catchThrowable(() -> copy().mode(Mode.REPLACE).run()))
        .hasMessageContaining("table public.t and table main.t would both become");
    assertThat(copied("select id from t")).containsExactly("1");
  }

  @Test
  void twoTablesNeverReplaceOneInTheDefaultSchema() {
    database.execute("create table t as select 1 id");
    duckDb()
        .execute(
            "create table t as select 2 id; create schema public; create table public.t as select 3 id");

    assertThat(
            catchThrowable(
                () -> Load.from(duckDb().location()).to(database.url()).mode(Mode.REPLACE).run()))
        .hasMessageContaining("would both become the table public.t");
  }

  @Test
  void anArrayOfNumbersIsTheSameJsonInAnExistingTextColumn() {
    database.execute("create table t as select '{1.50,2.25}'::numeric[] a");
    duckDb().execute("create table t (a varchar)");

    copy().mode(Mode.APPEND).run();

    assertThat(copied("select a from t")).containsExactly("[1.50,2.25]");
  }
}
