package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.PgBouncer;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Loads through a pooler that has few connections, or unusual settings on them. */
class SmallPoolTest extends SourceFixture {
  private static final String IDS = "select range as id, 'a' as v from range(5000)";

  private PgBouncer poolOf(int size) throws IOException {
    return new PgBouncer(server, size, Map.of(), Map.of());
  }

  @Test
  @Timeout(100)
  void oneConnectionServesEveryKindOfLoad() throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("1.csv"), "id,v\n1,b\n");
    Files.writeString(in.resolve("2.csv"), "id,v\n5000,b\n");
    try (PgBouncer pooler = poolOf(1)) {
      String url = pooler.in(database.url());
      Set<String> before = pooler.state(database);

      query(IDS).to(url + "?target_session_attrs=read-write").run();
      Load.from(in).to(url).table("t").mode(Mode.MERGE).key("id").jobs(2).resume().run();
      database.execute("create table log (id bigint, v text)");
      append(IDS).to(url).table("log").cursor("id").run();
      createLarge("large");
      copyFrom(url).run();

      assertThat(copied("select count(*) || ' ' || count(*) filter (v = 'b') from t"))
          .containsExactly("5001 2");
      assertThat(idSummary("log")).containsExactly("5000 5000 4999");
      assertThat(idSummary("large")).containsExactly("12000 12000 12000");
      assertThat(pooler.state(database)).containsExactlyElementsOf(before);
    }
    assertThat(objects()).containsExactly("large", "log", "t");
  }

  @Test
  void twoLoadsShareAPoolOfTwo() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(2);
    database.execute("create table a (id bigint, v text); create table b (id bigint, v text)");
    try (PgBouncer pooler = poolOf(2);
        Connection other = database.connect();
        Statement statement = other.createStatement()) {
      String url = pooler.in(database.url());
      // Neither can finish before both have staged their rows.
      statement.execute("begin; lock table a, b in share mode");
      Future<Waybill> first =
          threads.submit(query(IDS).to(url).table("a").mode(Mode.MERGE).key("id")::run);
      Future<Waybill> second =
          threads.submit(query(IDS).to(url).table("b").mode(Mode.MERGE).key("id")::run);
      awaitBlockedStatement();
      statement.execute("commit");
      assertThat(first.get().rowsLoaded() + second.get().rowsLoaded()).isEqualTo(10_000);
    } finally {
      threads.shutdown();
    }
    assertThat(database.rows("select count(*) from a natural join b")).containsExactly("5000");
  }

  @Test
  void valuesDoNotDependOnWhatOtherClientsLeftBehind() throws Exception {
    // The inet column makes the rows travel as text, which the server's settings interpret.
    database.execute(
        "create table t (span interval, host inet); alter database %s set IntervalStyle = sql_standard"
            .formatted(database.name()));
    try (PgBouncer pooler = new PgBouncer(server, 3, Map.of(), Map.of("server_round_robin", 1))) {
      Set<String> before = pooler.state(database);
      append("select interval '-1 day' + interval '2 hours' as span, '::1' as host")
          .to(pooler.in(database.url()))
          .run();
      assertThat(pooler.state(database)).containsExactlyElementsOf(before);
    }
    assertThat(database.rows("select extract(epoch from span)::int from t"))
        .containsExactly("-79200");
  }

  @Test
  void whatAUsersOwnSqlLeavesEndsWithItsStep() throws IOException {
    try (PgBouncer pooler = poolOf(1)) {
      Set<String> before = pooler.state(database);
      SqlScript.of(
              List.of(
                  "set work_mem = '9MB'; select pg_advisory_lock(7)",
                  "create temp table mine as select 1 as id; create table t as table mine"))
          .runIn(query(IDS).to(pooler.in(database.url())));
      assertThat(pooler.state(database)).containsExactlyElementsOf(before);
    }
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void aFullPoolIsNamedAsTheCause() throws Exception {
    try (WaitLog waits = new WaitLog(6);
        PgBouncer pooler = poolOf(1);
        Connection other = DriverManager.getConnection(pooler.in(database.jdbcUrl()));
        Statement statement = other.createStatement()) {
      statement.execute("begin");
      CompletableFuture<Waybill> load =
          CompletableFuture.supplyAsync(query(IDS).to(pooler.in(database.url())).jobs(1)::run);
      waits.await("the pooler has no free connection");
      statement.execute("commit");
      assertThat(load.get().rowsLoaded()).isEqualTo(5000);
    }
  }

  @Test
  void aCopyWithinOneDatabaseSaysThatItNeedsTwoConnections() throws IOException {
    database.execute("create table s as select 1 as id");
    try (PgBouncer pooler = new PgBouncer(server, 1, Map.of(), Map.of("query_wait_timeout", 1))) {
      String url = pooler.in(database.url());
      assertFails(Load.from(url).to(url).table("t"), ErrorCode.CONNECTION_FAILED, "needs two");
    }
    assertThat(objects()).containsExactly("s");
  }
}
