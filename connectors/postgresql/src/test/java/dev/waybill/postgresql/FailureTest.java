package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.TcpProxy;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FailureTest extends PostgresFixture {
  private static final String ONE = "select 1 as id";
  private static final String COMMIT = "\0COMMIT\0";

  @Test
  void wrongPasswordAppearsNowhere() {
    String user = server.newUser("right");
    String address = "127.0.0.1:" + server.port() + "/" + database.name();
    for (String url :
        List.of(
            database.url(user, "canary 7'x@"),
            "postgres://" + user + ":canary 7'x@@" + address,
            "jdbc:postgresql://" + address + "?user=" + user + "&password=canary+7%27x%40")) {
      LoadException failure = catchThrowableOfType(LoadException.class, query(ONE).to(url)::run);
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      assertThat(failure.code()).isEqualTo(ErrorCode.ACCESS_DENIED);
      assertThat(trace.toString()).contains("wrong password").doesNotContain("canary");
    }
  }

  @Test
  void passwordComesFromTheUrlOrThePasswordFile() throws IOException {
    String user = server.newUser("a b+c:@");
    database.execute("create table t (id int); grant insert on t to public");
    append(ONE).to(database.url(user, "a b+c:@")).run();
    Load without = append(ONE).to(database.url().replace("postgres@", user + "@"));
    Path file = Files.writeString(folder.resolve("pgpass"), "");
    System.setProperty("org.postgresql.pgpassfile", file.toString());
    try {
      assertFails(without, ErrorCode.ACCESS_DENIED, "needs a password");
      Files.writeString(file, "127.0.0.1:%s:*:%s:a b+c\\:@\n".formatted(server.port(), user));
      without.run();
    } finally {
      System.clearProperty("org.postgresql.pgpassfile");
    }
    assertThat(rows()).hasSize(2);
  }

  @Test
  void silentOrAbsentServer() throws IOException {
    String url;
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      url = new Database(silent.getLocalPort(), "any").url();
      assertFails(
          query(ONE).to(url + "?connect_timeout=1"),
          ErrorCode.CONNECTION_FAILED,
          "cannot connect",
          "server is running");
    }
    assertFails(query(ONE).to(url), ErrorCode.CONNECTION_FAILED, "127.0.0.1", "refused");
  }

  @Test
  void missingDatabaseOrEncryption() {
    assertFails(query(ONE).to(database.url() + "x"), ErrorCode.CONNECTION_FAILED, "does not exist");
    assertFails(
        query(ONE).to(database.url() + "?sslmode=require"), ErrorCode.CONNECTION_FAILED, "SSL");
  }

  @Test
  void missingPrivilege() {
    database.execute("revoke create on schema public from public");
    Load load = query(ONE).to(database.url(server.newUser("secret"), "secret"));
    assertFails(load, ErrorCode.ACCESS_DENIED, "permission denied for schema public");
  }

  @Test
  void fullDiskIsNoBadRow() {
    database.execute(
        """
        create function full_disk() returns boolean language plpgsql as $$
          begin raise disk_full using message = 'could not extend file'; end $$;
        create table t (id int check (full_disk()))""");
    assertFails(
        append(ONE).rejects(folder.resolve("r.jsonl")),
        ErrorCode.DISK_FULL,
        "server's disk is full");
  }

  @Test
  void cancellingEndsABlockedStatement() throws Exception {
    database.execute("create table t (id int)");
    Cancellation cancellation = new Cancellation();
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("begin; lock table t in exclusive mode");
      assertFails(
          append(ONE).to(database.url() + "?options=-c lock_timeout=10"),
          ErrorCode.TARGET_LOCKED,
          "another transaction");
      CompletableFuture<Void> load =
          CompletableFuture.runAsync(
              () -> assertFails(append(ONE).cancellation(cancellation), ErrorCode.CANCELLED));
      awaitBlockedStatement();
      cancellation.cancel();
      load.get();
      await(
          "select where not exists (select from pg_stat_activity where datname = current_database() and application_name = 'waybill')");
    }
    assertThat(rows()).isEmpty();
  }

  @Test
  void connectionCutDuringCopy() throws IOException {
    database.execute("create table t (id int); insert into t values (7)");
    try (TcpProxy proxy = new TcpProxy(database.port(), "PGCOPY", TcpProxy.Fault.CUT_REQUEST)) {
      assertFails(
          replace(ONE).to(proxy.in(database.url())), ErrorCode.CONNECTION_FAILED, "was lost");
    }
    assertThat(rows()).containsExactly("7");
  }

  @Test
  void lostReplyToTheCommitIsSettled() throws IOException {
    try (TcpProxy proxy = new TcpProxy(database.port(), COMMIT, TcpProxy.Fault.CUT_REPLY)) {
      assertThat(query(ONE).to(proxy.in(database.url())).run().status())
          .isEqualTo(Waybill.Status.COMMITTED);
      assertThat(proxy.hasStruck()).isTrue();
    }
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void commitThatNeverArrivedLeavesNothing() throws IOException {
    try (TcpProxy proxy = new TcpProxy(database.port(), COMMIT, TcpProxy.Fault.CUT_REQUEST)) {
      assertFails(query(ONE).to(proxy.in(database.url())), ErrorCode.CONNECTION_FAILED, "was lost");
      assertThat(objects()).isEmpty();
    }
  }

  @Test
  void commitIsUnknownWhileTheServerStaysAway() throws IOException {
    try (TcpProxy proxy = new TcpProxy(database.port(), COMMIT, TcpProxy.Fault.CUT_EVERYTHING)) {
      assertFails(
          query(ONE).to(proxy.in(database.url())), ErrorCode.COMMIT_UNKNOWN, "pg_xact_status");
    }
  }
}
