package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.TcpProxy;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest extends PostgresFixture {
  private static final String ONE = "select 1 as id";

  @Test
  void aLoadWhoseCommitWasNeverAnsweredIsNotRepeated() throws IOException {
    Load load = append(ONE).loadId("night 1");
    try (TcpProxy proxy =
        new TcpProxy(database.port(), "\0COMMIT\0", TcpProxy.Fault.CUT_EVERYTHING)) {
      assertFails(
          append(ONE).loadId("night 1").to(proxy.in(database.url())), ErrorCode.COMMIT_UNKNOWN);
    }
    assertThat(load.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    assertThat(rows()).containsExactly("1");
  }

  /** Runs two first loads that have both read the history before either writes it. */
  private List<String> race(Supplier<Load> load) throws Exception {
    database.execute("create table t (id int)");
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("begin; lock table t in share mode");
      Callable<String> outcome =
          () -> {
            try {
              return load.get().run().status().name();
            } catch (LoadException e) {
              return e.code().name();
            }
          };
      List<Future<String>> loads = List.of(threads.submit(outcome), threads.submit(outcome));
      await(
          "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock' having count(*) = 2");
      statement.execute("commit");
      return List.of(loads.get(0).get(), loads.get(1).get());
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void ofTwoCursorLoadsAtOnceOneIsRefused() throws Exception {
    assertThat(race(() -> append(ONE).cursor("id")))
        .containsExactlyInAnyOrder("COMMITTED", "CONFLICT");
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void ofTwoLoadsWithOneIdOneIsRefused() throws Exception {
    assertThat(race(() -> append(ONE).loadId("once")))
        .containsExactlyInAnyOrder("COMMITTED", "CONFLICT");
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void twoFirstLoadsBothGetIntoTheHistory() throws Exception {
    assertThat(race(() -> append(ONE))).containsOnly("COMMITTED");
    assertThat(database.rows("select load_id from _waybill.loads")).hasSize(2);
  }

  @Test
  void rolesShareTheCursorsOfTheirTablesAndNothingElse() {
    database.execute("create table t (id int); grant select, insert on t to public");
    String user = database.url(server.newUser("secret"), "secret");
    append("select 1 as id where false").to(user).run();
    assertFails(append(ONE).to(user).cursor("id"), ErrorCode.ACCESS_DENIED, "CREATE on");

    append(ONE).cursor("id").cursorName("shop").run();
    append(ONE).table("private").cursor("id").run();
    append("from range(1, 3) r(id)").to(user).cursor("id").cursorName("shop").run();

    assertThat(rows()).containsExactly("1", "2");
    assertThat(dev.waybill.History.of(user, 10)).hasSize(1);
    assertThat(dev.waybill.History.of(database.url(), 10)).hasSize(3);
    Load.from(user)
        .withQuery("table _waybill.visible_states")
        .to(database.url())
        .table("seen")
        .run();
    assertThat(database.rows("select table_name from seen")).containsExactly("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "bigint | g | false",
        "numeric | g * 0.125 | false",
        "date | date '2000-01-01' + g | true",
        "timestamp | timestamp '2021-02-03' + g * interval '1 microsecond' | false",
        "timestamptz | timestamptz '2021-02-03' + g * interval '1 microsecond' | true"
      })
  void aCursorIsReadByItsIndex(String type, String value, boolean asQuery) throws Exception {
    Database source = server.newDatabase();
    try {
      String insert = "insert into t select g, %s from generate_series(%s) g;";
      source.execute(
          "create table t (id int, at %s); create index on t (at);".formatted(type)
              + insert.formatted(value, "1, 5000")
              + "analyze t");
      Load whole = Load.from(source.url()).to(database.url()).table("t").mode(Mode.APPEND);
      Load load =
          (asQuery ? whole.withQuery("table t") : whole)
              .cursor("at")
              .timeZone(ZoneId.of("America/Lima"));
      load.run();
      source.execute(insert.formatted(value, "5000, 5001") + "insert into t values (0, null)");

      assertThat(report(load).rowsLoaded()).isEqualTo(3);
      assertThat(report(load).rowsLoaded()).isZero();
      String scans = "select from pg_stat_user_tables where idx_scan > 0";
      for (int i = 0; source.rows(scans).isEmpty(); i++) {
        assertThat(i).as("waiting for the index to have been read").isLessThan(1000);
        Thread.sleep(20);
      }
    } finally {
      source.drop();
    }
  }
}
