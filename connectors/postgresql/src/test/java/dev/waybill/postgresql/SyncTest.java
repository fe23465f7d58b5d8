package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.TargetTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is particular to a sync from or into PostgreSQL. */
class SyncTest extends SourceFixture {
  @Test
  void onlyTheChangedRowsAreRead() {
    database.execute(
        """
        create table t (id int primary key, n int) partition by range (id);
        create table low partition of t for values from (0) to (50);
        create table high partition of t for values from (50) to (999);
        insert into t select id, 0 from generate_series(1, 100) id""");
    copy().sync().run();
    assertThat(report(copy().sync()).rowsRead()).isZero();
    database.execute(
        "update t set n = 1 where id in (1, 99); delete from t where id = 2; insert into t values (200, 2)");

    TableReport report = report(copy().sync());

    assertThat(report.merged()).isEqualTo(new MergeCounts(1, 2, 97, 1));
    assertThat(report.decisions()).contains("read by row versions: 3 of 100 rows");
    database.execute("alter table t detach partition high; drop table high");
    copy().sync().run();
    assertThat(copied("select concat_ws(' ', count(*), sum(n)) from t")).containsExactly("48 1");
  }

  @Test
  void rowsThatTheCopyHasLostOrGainedAreMended() {
    database.execute("create table t (id int primary key); insert into t values (1), (2), (3)");
    copy().sync().run();

    for (String damage : List.of("delete from t where id = 1", "insert into t values (2), (9)")) {
      duckDb().execute(damage);
      copy().sync().run();
      assertThat(copied("select id from t order by id")).containsExactly("1", "2", "3");
    }
  }

  @Test
  void aTableThatVanishesIsReportedAndKept() {
    database.execute("create table t as select 1 id; create table old as select 2 id");
    copy().sync().run();
    database.execute("drop table old");

    assertThat(copy().sync().run().tables().get(1).notices())
        .singleElement()
        .asString()
        .contains("old", "kept");
    assertThat(copied("select id from old")).containsExactly("2");
  }

  @Test
  void enumsAndCompositeTypesFollow() {
    database.execute(
        """
        create type mood as enum ('sad'); create type place as (x int);
        create table t (id int primary key, mood mood, place place); insert into t values (1, 'sad', row(1))""");
    Database other = server.newDatabase();
    List<Load> syncs = List.of(copy().sync(), copy().to(other.url()).sync());
    syncs.forEach(Load::run);
    database.execute("alter type mood add value 'glad'; alter type place add attribute y int");
    database.execute(
        "alter type mood rename value 'sad' to 'blue'; insert into t values (2, 'glad', row(2, 3))");

    syncs.forEach(Load::run);

    assertThat(copied("select mood from t order by id")).containsExactly("blue", "glad");
    assertThat(copied("select place::varchar from t where id = 2"))
        .singleElement()
        .asString()
        .contains("3");
    assertThat(other.rows("select mood from t order by id")).containsExactly("blue", "glad");
  }

  @Test
  void theTargetsOwnEnumTakesANewLabelInItsPlace() {
    database.execute(
        "create type mood as enum ('sad'); create table t (id int, mood mood); insert into t values (1, 'sad')");
    Load load = append("select 2 as id, 'it''s'::enum('it''s', 'sad') as mood");
    assertFails(load, ErrorCode.VALUE_REFUSED, "--evolve");

    load.evolve().run();

    assertThat(database.rows("select mood, pg_typeof(mood) from t order by 1"))
        .containsExactly("it's|mood", "sad|mood");
  }

  @Test
  void aRecreatedTableKeepsItsGrantsAndItsViewsStopIt() {
    String reader = server.newUser("secret");
    database.execute(
        "create table t (id int); grant select on t to %s; create view v as table t"
            .formatted(reader));
    Load load = query("select 'a' as other").mode(Mode.RECREATE);
    assertThat(TargetTestBase.refusal(load)).hasMessageContainingAll("view v", "drop those first");
    database.execute("drop view v");

    load.run();

    assertThat(
            database.rows(
                "select other, has_table_privilege('%s', 't', 'select') from t".formatted(reader)))
        .containsExactly("a|t");
  }

  @Test
  void changesAreFoundInEveryPartOfALargeTableWhateverTheKeys() {
    createLarge("t");
    database.execute(
        "alter table t alter id type bigint using (id - 6000) * 1537228672809129, add primary key (id)");
    copy().sync().run();
    database.execute("update t set pad = 'new' where id % 7 = 0; delete from t where id % 11 = 0");

    copy().sync().run();

    String summary = "select concat_ws(' ', count(*), sum(id % 1000), sum(length(pad))) from t";
    assertThat(copied(summary)).isEqualTo(database.rows(summary));
  }

  @Test
  void aCopysOldKeyDoesNotSwallowRows() {
    database.execute(
        "create table t (a int primary key, b int not null); insert into t values (1, 1)");
    copy().sync().keepKeys().run();
    database.execute("alter table t drop constraint t_pkey, add primary key (a, b)");
    copy().sync().run();
    database.execute("insert into t values (1, 2)");

    assertFails(copy().sync(), ErrorCode.CONSTRAINT_VIOLATED, "drop that constraint of the copy");
    assertThat(copied("select b from t")).containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource(Deletes.class)
  void aNamedKeyThatRepeatsIsRefusedThoughOnlyOneOfItsRowsIsNew(Deletes deletes) {
    database.execute("create table t (id int, v text); insert into t values (1, 'a'), (2, 'b')");
    Load sync = copy().sync().key("id").deletes(deletes);
    sync.run();
    database.execute("insert into t values (1, 'z'); delete from t where id = 2");
    assertFails(sync, ErrorCode.DUPLICATE_KEY, "--latest-by");
  }

  @ParameterizedTest
  @CsvSource({"HARD, true", "SOFT, true", "HARD, id <> 'z'"})
  void aNewKeyThatTheCopyTakesForAnOldOneIsRefused(Deletes deletes, String where) {
    database.execute("create table t (id text primary key); insert into t values ('a')");
    duckDb().execute("create table t (id varchar collate nocase)");
    Load sync = copy().sync().deletes(deletes).where(where);
    sync.run();
    database.execute("insert into t values ('A')");
    assertFails(sync, ErrorCode.DUPLICATE_KEY, "keys that it takes for");
  }

  @Test
  void aRowThatCouldNeverBeDeletedWithinTheConditionIsRefused() {
    database.execute("create table t (id int primary key); insert into t values (2), (3)");
    // PostgreSQL divides whole numbers without a remainder.
    assertFails(copy().sync().where("id / 2 = 1"), ErrorCode.INVALID_OPTION, "id = 3", "disagree");
    copy().sync().where("id between 2 and 3 and now() > '2020-01-01'").run();
    assertThat(copied("select id from t order by id")).containsExactly("2", "3");
  }

  @Test
  void aRowThatOnlyDuckDbFindsWithinTheConditionIsNotDeleted() {
    database.execute("create table t (id int primary key); insert into t values (3), (4), (6)");
    copy().sync().run();
    Load sync = copy().sync().where("id / 2 > 1");
    assertFails(sync, ErrorCode.INVALID_OPTION, "{\"id\":3}", "disagree");
    database.execute("delete from t where id < 6");
    sync.run();
    assertThat(copied("select id from t")).containsExactly("6");
  }

  @Test
  void aTargetOfTheSameSystemMustReadTheConditionAlike() {
    database.execute("create table t (id int primary key, n int); insert into t values (1, 3)");
    Database other = server.newDatabase();
    other.execute("create table t (id int, n numeric)");
    assertFails(
        copy().to(other.url()).sync().where("n / 2 = 1"), ErrorCode.INVALID_OPTION, "disagree");
  }

  @Test
  void aRealThatBecomesADoubleFollowsAtOnce() {
    database.execute("create table t (id int primary key, f real); insert into t values (1, 0.5)");
    copy().sync().run();
    database.execute("alter table t alter f type float8; insert into t values (2, 0.1)");

    copy().sync().run();

    assertThat(copied("select f::double from t order by id")).containsExactly("0.5", "0.1");
  }

  @Test
  void aConditionThatTheCopyCannotTestIsRefusedOnTheFirstNight() {
    database.execute("create table t (id int primary key, state text)");

    assertFails(
        copy().sync().select("id").where("state = 'open'"), ErrorCode.INVALID_OPTION, "--query");
    assertThat(
            report(copy().sync().select("id, state, upper(state) as loud").where("state = 'open'"))
                .created())
        .isTrue();
  }
}
