package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer.Database;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads into a parent and its child. The source has both as well. */
@Timeout(120)
class InheritanceTest extends SourceFixture {
  private static final String TABLES =
      "create table par (id int, v text); create table chi (extra int) inherits (par);";
  private static final String ROUTER =
      """
      create function route() returns trigger language plpgsql as $$ begin
        insert into chi values (new.id, new.v); return null; end $$;
      create trigger route before insert on par for each row execute function route()""";

  private final Database source = server.newDatabase();

  @BeforeEach
  void createTables() {
    source.execute(
        TABLES
            + "insert into par values (1, 'p'); insert into chi values (1, 'c1', 7), (2, 'c2', 9)");
    database.execute(
        TABLES
            + "insert into par values (1, 'old'); insert into chi values (1, 'x', 0), (2, 'y', 0)");
  }

  @AfterEach
  void dropSource() {
    source.drop();
  }

  private Load load(Mode mode) {
    Load load = Load.from(source.url()).to(database.url()).mode(mode).jobs(2);
    return mode == Mode.MERGE ? load.key("id") : load;
  }

  private Load intoParent(String values, Mode mode) {
    return query("from (values " + values + ") v(id, v)").table("par").mode(mode);
  }

  private List<String> contents() {
    return database.rows("select tableoid::regclass || ' ' || id || v from par order by 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "truncate", "resume", "merge", "foreign key"})
  void eachTableEndsWithItsOwnRows(String way) {
    Load load = load(way.equals("merge") ? Mode.MERGE : Mode.REPLACE);
    switch (way) {
      case "truncate" -> load.truncate();
      case "resume" -> load.resume();
      case "foreign key" -> {
        source.execute("insert into par values (2, 'q')");
        database.execute(
            "insert into par values (2, 'q'); alter table par add primary key (id); alter table chi add foreign key (id) references par");
        load.truncate();
      }
      default -> {}
    }

    List<TableReport> tables = load.run().tables();

    assertThat(contents())
        .filteredOn(row -> !row.equals("par 2q"))
        .containsExactly("chi 1c1", "chi 2c2", "par 1p");
    assertThat(database.rows("select extra from chi order by 1")).containsExactly("7", "9");
    if (!way.equals("merge")) {
      assertThat(tables)
          .map(TableReport::rowsRemoved)
          .containsExactly(2L, way.equals("foreign key") ? 2L : 1L);
    }
  }

  @Test
  void aLoadIntoOneOfThemLeavesTheOtherAlone() {
    intoParent("(2, 'a')", Mode.MERGE).key("id").run();
    assertThat(contents()).containsExactly("chi 1x", "chi 2y", "par 1old", "par 2a");
    intoParent("(2, 'b')", Mode.REPLACE).run();
    assertThat(contents()).containsExactly("chi 1x", "chi 2y", "par 2b");
    load(Mode.REPLACE).fromTable("par").exclude("chi").truncate().run();
    assertThat(contents()).containsExactly("chi 1x", "chi 2y", "par 1p");
    load(Mode.REPLACE).fromTable("chi").run();
    assertThat(contents()).containsExactly("chi 1c1", "chi 2c2", "par 1p");
  }

  @Test
  void aKeyThatWouldCascadeIntoTheChildStopsAReplace() {
    database.execute(
        "insert into par values (2); alter table par add primary key (id); alter table chi add foreign key (id) references par on delete cascade");

    assertFails(intoParent("(2, 'b')", Mode.REPLACE), ErrorCode.CONSTRAINT_VIOLATED, "cascade");
  }

  @Test
  void theChildsRowsDoNotGoIntoAParentThatHasTheChild() {
    for (Mode mode : List.of(Mode.REPLACE, Mode.APPEND, Mode.MERGE)) {
      assertFails(
          load(mode).fromTable("par"), ErrorCode.INVALID_OPTION, "--from-table 'public.chi'");
    }

    load(Mode.APPEND).fromTable("par").fromTable("public.chi").run();

    assertThat(contents())
        .containsExactly("chi 1c1", "chi 1x", "chi 2c2", "chi 2y", "par 1old", "par 1p");
  }

  @Test
  void verifyComparesTheSameRowsOnBothSides() {
    load(Mode.REPLACE).run();

    assertThat(load(Mode.APPEND).verify()).hasSize(2).allMatch(Comparison::equal);
    assertThat(load(Mode.APPEND).fromTable("par").verify()).allMatch(Comparison::equal);
    assertThat(intoParent("(1, 'p')", Mode.APPEND).verify()).allMatch(Comparison::equal);

    database.execute("update chi set v = 'other'");
    assertThat(load(Mode.APPEND).verify()).map(Comparison::equal).containsExactly(false, true);
    assertThat(load(Mode.APPEND).fromTable("par").verify()).noneMatch(Comparison::equal);
  }

  @Test
  void aTriggerThatSendsRowsElsewhereMakesNoPartitionsOfTheChildren() {
    database.execute(
        """
        create table quarantine (like par);
        create function f() returns trigger language plpgsql as $$ begin
          if new.v is null then insert into quarantine values (new.*); return null; end if;
          return new; end $$;
        create trigger f before insert on par for each row execute function f()""");

    intoParent("(2, 'm')", Mode.REPLACE).run();

    assertThat(contents()).containsExactlyInAnyOrder("chi 1x", "chi 2y", "par 2m");
  }

  @Test
  void childrenNamedAfterTheirParentArePartsWhereATriggerBuildsItsInsert() {
    database.execute(
        """
        alter table chi rename to par_all;
        create function f() returns trigger language plpgsql as $$ begin
          execute format('insert into %I values ($1.*)', 'par_' || 'all') using new;
          return null; end $$;
        create trigger f before insert on par for each row execute function f()""");

    intoParent("(2, 'm')", Mode.REPLACE).run();

    assertThat(contents()).containsExactly("par_all 2m");
  }

  @Test
  void childrenThatATriggerFillsArePartsOfTheParent() {
    database.execute(ROUTER);

    load(Mode.REPLACE).fromTable("par").run();
    assertThat(contents()).containsExactly("chi 1c1", "chi 1p", "chi 2c2");
    assertThat(load(Mode.APPEND).fromTable("par").verify()).allMatch(Comparison::equal);
    intoParent("(2, 'm')", Mode.MERGE).key("id").run();
    assertThat(contents()).containsExactly("chi 1c1", "chi 1p", "chi 2m");

    // The parent's one row would end among the child's.
    assertFails(load(Mode.REPLACE), ErrorCode.CONSTRAINT_VIOLATED, "child tables");
    assertFails(load(Mode.MERGE), ErrorCode.CONSTRAINT_VIOLATED, "child tables");
    source.execute("delete from only par");
    load(Mode.REPLACE).run();
    assertThat(contents()).containsExactly("chi 1c1", "chi 2c2");
    assertThat(load(Mode.APPEND).verify()).allMatch(Comparison::equal);
  }

  @Test
  void aTableAndItsPartitionAreNotReplacedTogether() {
    database.execute(
        "drop table chi, par; create table par (id int, v text) partition by list (id); create table chi partition of par default");

    assertFails(
        load(Mode.REPLACE).select("id, v"), ErrorCode.INVALID_OPTION, "\"chi\"", "part of it");
  }

  @Test
  void aUserWhoMayNotReadTheTableMayStillTruncateIt() {
    String user = server.newUser("secret");
    database.execute("grant insert, truncate on par to " + user);

    TableReport report =
        report(intoParent("(5, 'n')", Mode.REPLACE).truncate().to(database.url(user, "secret")));

    assertThat(report.notices()).anyMatch(notice -> notice.contains("estimate"));
    assertThat(contents()).containsExactly("chi 1x", "chi 2y", "par 5n");
  }
}
