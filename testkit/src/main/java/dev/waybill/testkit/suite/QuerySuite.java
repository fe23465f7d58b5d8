package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.api.Mode;
import dev.waybill.testkit.Route;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Reading several tables, views and queries, whole or in splits. */
abstract class QuerySuite extends SqlSourceSuite {
  private static final int ACCOUNTS = 5000;
  private static final int COPIES = 4;

  QuerySuite(SqlSourceConformance system, Route route) {
    super(system, route);
  }

  @Test
  void everyTableIsCopiedUnlessSomeAreNamed() {
    createOrders();
    execute("CREATE TABLE returns (id INTEGER)");

    load().run();

    assertThat(copy().tables()).containsExactly("orders", "returns");
    assertThat(copy().read("SELECT note FROM orders ORDER BY id"))
        .containsExactly("first", "", null);
  }

  @Test
  void aViewIsReadByItsName() {
    createOrders();
    execute("CREATE VIEW big AS SELECT id, qty FROM orders WHERE qty > 10");

    load().fromTable("big").run();

    assertThat(copy().read("SELECT qty FROM big ORDER BY id")).containsExactly("20", "30");
  }

  @Test
  void aQueryKeepsItsOrderAndMayEndInASemicolon() {
    createOrders();

    load().withQuery("SELECT id, qty + 1 AS more FROM orders ORDER BY id DESC;").table("t").run();

    assertThat(copy().read("SELECT more FROM t")).containsExactly("31", "21", "11");
  }

  @Test
  void aQuerysColumnsOfOneNameAreBothKept() {
    createOrders();

    load()
        .withQuery("SELECT a.id, b.id FROM orders a JOIN orders b ON b.id = a.id + 2")
        .table("t")
        .run();

    assertThat(copy().read("SELECT concat(id, ' ', id_2) FROM t")).containsExactly("1 3");
  }

  @Test
  void rowsWithoutASplitKeyAreNotLost() {
    execute("CREATE TABLE t (id INTEGER NOT NULL, part INTEGER)");
    insert("t", 402, id -> id + ", " + (id > 400 ? "NULL" : id));
    String summary = "SELECT concat_ws(' ', count(*), count(DISTINCT id), count(part)) FROM ";

    load().splitBy("part").jobs(4).run();
    load().withQuery("SELECT id, part FROM t").table("q").splitBy("part").jobs(4).run();

    assertThat(copy().read(summary + "t")).containsExactly("402 402 400");
    assertThat(copy().read(summary + "q")).containsExactly("402 402 400");
  }

  @Test
  void aSplitKeyMayBeAllNullOrAllTheSame() {
    execute("CREATE TABLE t (id INTEGER, absent INTEGER, same INTEGER)");
    insert("t", 10, id -> id + ", NULL, 7");

    load().splitBy("absent").jobs(4).run();
    load().splitBy("same").jobs(4).mode(Mode.APPEND).run();

    assertThat(copy().read("SELECT sum(id) FROM t")).containsExactly("110");
  }

  @Test
  void anOuterJoinMayEmptyAColumnThatIsNotNull() {
    createOrders();

    load()
        .withQuery("SELECT a.id, b.qty FROM orders a LEFT JOIN orders b ON b.id = a.id + 2")
        .table("t")
        .run();

    assertThat(copy().read("SELECT qty FROM t ORDER BY id")).containsExactly("30", null, null);
  }

  @Test
  void tablesAgreeWhileMoneyMovesBetweenThem() {
    assumeTrue(source().takesConcurrentWrites(), "nothing can write while the source is read");
    for (String table : List.of("checking", "savings")) {
      execute("CREATE TABLE %s (id INTEGER NOT NULL PRIMARY KEY, cents INTEGER)".formatted(table));
      insert(table, ACCOUNTS, id -> id + ", 1000");
    }
    AtomicBoolean moving = new AtomicBoolean(true);
    CompletableFuture<Void> mover =
        CompletableFuture.runAsync(() -> moveMoney(moving), task -> new Thread(task).start());
    Set<@Nullable String> savings = new HashSet<>();

    try {
      // Until the money was seen to move: copies of a database at rest would prove nothing.
      for (int i = 0; i < COPIES || (savings.size() < 2 && !mover.isDone()); i++) {
        load().mode(Mode.REPLACE).run();
        assertThat(copy().read("SELECT sum(cents) FROM (FROM checking UNION ALL FROM savings)"))
            .containsExactly(Integer.toString(2 * ACCOUNTS * 1000));
        savings.addAll(copy().read("SELECT sum(cents) FROM savings"));
      }
    } finally {
      moving.set(false);
      mover.join();
    }
  }

  private void moveMoney(AtomicBoolean moving) {

    try (Connection connection = source().connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (int i = 0; moving.get(); i++) {
        int id = 1 + i % ACCOUNTS;
        statement.execute("UPDATE checking SET cents = cents - 7 WHERE id = " + id);
        statement.execute("UPDATE savings SET cents = cents + 7 WHERE id = " + id);
        connection.commit();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
