package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer.Database;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tables that share look-ups, commits and round trips still each get what is their own. */
class ManyTablesTest extends PostgresFixture {
  private final Database source = server.newDatabase();

  @AfterEach
  void dropSource() {
    source.drop();
  }

  /** Table n has a column of its own, and n rows. */
  private void createTables(int count) {
    source.execute(
        """
        do $$ begin for n in 0..%s loop
          execute format('create table t%%s (id int primary key, c%%1$s int); insert into t%%1$s select g, g from generate_series(1, %%1$s) g', n);
        end loop; end $$"""
            .formatted(count - 1));
  }

  private Load copy() {
    return Load.from(source.url()).to(database.url()).jobs(2);
  }

  private void assertCopied(int count) {
    String all =
        String.join(
            " union all ",
            IntStream.range(0, count)
                .mapToObj(n -> "select " + n + ", id, c" + n + " from t" + n)
                .toList());
    assertThat(database.rows(all + " order by 1, 2"))
        .isEqualTo(source.rows(all + " order by 1, 2"));
  }

  @Test
  void newTablesShareCommitsAndAreMergedByTheirOwnKeys() {
    createTables(40);
    copy().keepKeys().run();
    assertCopied(40);
    assertThat(objects()).hasSize(40);
    // A column that was never altered shows the transaction that created its table.
    assertThat(
            database.rows(
                "select distinct xmin::text from pg_attribute where attname ~ '^c[0-9]+$'"))
        .hasSizeBetween(3, 10);

    source.execute("update t7 set c7 = -1 where id = 2; insert into t0 values (1, 1)");
    List<TableReport> reports = copy().mode(Mode.MERGE).run().tables();
    assertCopied(40);
    assertThat(reports.stream().filter(table -> table.merged().unchanged() < table.rowsLoaded()))
        .extracting(table -> table.name().name())
        .containsExactly("t0", "t7");
  }

  @Test
  void statementThatFailsAmongOthersNamesItsOwnTable() {
    createTables(4);
    database.execute("create type t2 as enum ('taken')");
    assertFails(copy().keepKeys(), ErrorCode.TABLE_EXISTS, "t2", "a table or type of that name");
    assertThat(objects()).isEmpty();
  }

  @Test
  void eachTableGetsItsOwnCursor() {
    createTables(5);
    copy().mode(Mode.APPEND).cursor("id").run();
    source.execute("insert into t1 values (2, 2); insert into t4 values (5, 5)");
    assertThat(copy().mode(Mode.APPEND).cursor("id").run().tables())
        .extracting(TableReport::rowsLoaded)
        .containsExactly(0L, 1L, 0L, 0L, 1L);
    assertCopied(5);
  }

  /** Foreign keys make the target take one table at a time, and the source read ahead. */
  @Test
  void tablesThatAreReadAheadAreReadOnce() {
    createTables(8);
    copy().keepKeys().run();
    database.execute("alter table t1 add foreign key (c1) references t2");
    source.execute("update t5 set c5 = -1");
    copy().mode(Mode.REPLACE).run();
    assertCopied(8);
  }

  @Test
  void sourcesKeyVouchesOnlyForAMergeByAllOfIt() {
    source.execute(
        "create table t (a int, b int, primary key (a, b)); insert into t values (1, 1), (1, 2)");
    database.execute("create table t (a int, b int, c int)");
    assertFails(copy().mode(Mode.MERGE).key("a"), ErrorCode.DUPLICATE_KEY);
    assertFails(
        copy().mode(Mode.MERGE).select("a, b, generate_series(1, 2) as c"),
        ErrorCode.DUPLICATE_KEY);
  }

  @Test
  void keyThatAPartitionLacksVouchesForNothing() {
    source.execute(
        """
        create table t (a int not null, b int) partition by list (a);
        create table part partition of t default;
        alter table only t add primary key (a);
        insert into t values (1, 1), (1, 2)""");
    database.execute("create table t (a int, b int)");
    assertFails(copy().mode(Mode.MERGE).key("a"), ErrorCode.DUPLICATE_KEY);
  }
}
