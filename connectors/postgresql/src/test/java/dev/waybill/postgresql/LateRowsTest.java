package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows whose transaction is open while cursors pass them. */
class LateRowsTest extends SourceFixture {
  private List<String> ids() {
    return copied("select id from t order by id");
  }

  @ParameterizedTest
  @CsvSource({"APPEND, id, primary key", "APPEND, at, ''", "MERGE, at, primary key"})
  void aRowArrivesOnceHoweverManyLoadsItsTransactionOutlasts(Mode mode, String cursor, String key)
      throws SQLException {
    database.execute(
        "create table t (id serial %s, at timestamptz default now()); insert into t default values"
            .formatted(key));
    Load load = copy().mode(mode).cursor(cursor);
    load.run();
    try (Connection slow = database.connect();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("savepoint s; insert into t default values; release s");
      for (int night = 0; night < 3; night++) {
        database.execute("insert into t default values");
        load.run();
      }
      assertThat(ids()).containsExactly("1", "3", "4", "5");
      slow.commit();
    }

    load.run();
    load.run();

    assertThat(ids()).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void aTransactionThatHadWrittenNothingYetIsWaitedForToo() throws SQLException {
    database.execute(
        "create table t (id int, at timestamptz default now()); insert into t values (1)");
    Load load = copy().mode(Mode.APPEND).cursor("at");
    load.run();
    try (Connection slow = database.connect();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("select now()");
      database.execute("insert into t values (3)");
      load.run();
      statement.execute("insert into t values (2)");
      slow.commit();
    }

    load.run();

    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void aRowFromTheFutureLoadsAndDoesNotStopTheCursor() {
    database.execute(
        "create table t (id int, at timestamptz); insert into t values (1, now()), (2, '2072-01-01'), (3, 'infinity')");
    Load load = copy().mode(Mode.APPEND).cursor("at");
    load.run();
    database.execute("insert into t values (4, now())");

    load.run();

    assertThat(ids()).containsExactly("1", "2", "3", "4");
  }

  @Test
  void oldRowsGetTheValuesOfANewAndOfARenamedColumn() {
    database.execute(
        "create table t (id int primary key, note text); insert into t values (1, 'a'), (2, 'b')");
    Load load = copy().mode(Mode.MERGE).cursor("id").evolve();
    load.run();
    database.execute(
        "alter table t add channel text not null default 'web'; alter table t rename note to remark");

    load.run();

    assertThat(copied("select concat_ws(' ', id, note, remark, channel) from t order by id"))
        .containsExactly("1 a a web", "2 b b web");
  }
}
