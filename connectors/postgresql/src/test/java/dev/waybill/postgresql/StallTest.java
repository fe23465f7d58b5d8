package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.TcpProxy;
import dev.waybill.testkit.TcpProxy.Fault;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.postgresql.PGConnection;

/** Loads whose server keeps them waiting, or whose connection passes nothing on. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StallTest extends SourceFixture {
  private static final String ONE = "select 1 as id";
  private static final String COMMIT = "\0COMMIT\0";

  private final WaitLog waits = new WaitLog(2);

  @AfterEach
  void restorePatience() {
    waits.close();
  }

  private TcpProxy proxy(String text, Fault fault) throws IOException {
    return new TcpProxy(database.port(), text, fault);
  }

  @Test
  void aWaitForALockNamesItsHolderAndIsNoStall() throws Exception {
    String member = server.newUser("secret");
    database.execute(
        """
        create table t (id int); grant insert on t to public;
        grant %2$s to %1$s; alter role %1$s set role = %2$s"""
            .formatted(member, server.newUser("secret")));
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("set application_name = report; begin; lock table t in share mode");
      CompletableFuture<Waybill> load =
          CompletableFuture.supplyAsync(append(ONE).to(database.url(member, "secret"))::run);
      assertThat(waits.await("a lock"))
          .endsWith(
              "a lock on t is held by process %s (user postgres, report)"
                  .formatted(other.unwrap(PGConnection.class).getBackendPID()));
      statement.execute("select pg_sleep(3); commit");
      assertThat(load.get().rowsLoaded()).isEqualTo(1);
    }
  }

  @Test
  void aStalledCopyIsGivenUpAndFreesTheTable() throws IOException {
    database.execute("create table t (id int, pad text); insert into t values (7, 'old')");
    try (TcpProxy proxy = proxy("PGCOPY", Fault.STALL_REQUEST)) {
      // More than the sockets' buffers hold, so that the load is stuck in a write.
      assertFails(
          replace("select range as id, repeat('x', 1000) as pad from range(50000)")
              .to(proxy.in(database.url())),
          ErrorCode.CONNECTION_FAILED,
          "bytes are stuck on the way");
      database.execute("set lock_timeout = '30s'; update t set id = 8");
    }
    assertThat(rows()).containsExactly("8|old");
    assertThat(waits.lines()).anyMatch(line -> line.startsWith("waiting for PostgreSQL at "));
  }

  @Test
  void aStalledReadIsGivenUp() throws IOException {
    createLarge("t");
    try (TcpProxy proxy = new TcpProxy(database.port(), "TO STDOUT", Fault.STALL_REPLY, 100_000)) {
      assertFails(copyFrom(proxy.in(database.url())).jobs(1), ErrorCode.CONNECTION_FAILED, "stuck");
    }
  }

  @Test
  void aStalledReplyToTheCommitIsSettled() throws IOException {
    try (TcpProxy proxy = proxy(COMMIT, Fault.STALL_REPLY)) {
      assertThat(query(ONE).to(proxy.in(database.url())).run().rowsLoaded()).isEqualTo(1);
      assertThat(proxy.hasStruck()).isTrue();
    }
    assertThat(rows()).containsExactly("1");
  }

  @Test
  void aServerThatHasVanishedIsNoticed() throws IOException {
    database.execute("create table t (id int)");
    try (TcpProxy proxy = proxy("FROM STDIN", Fault.STALL_EVERYTHING)) {
      assertFails(
          append(ONE).to(proxy.in(database.url()) + "?connect_timeout=1"),
          ErrorCode.CONNECTION_FAILED,
          "no new connection either");
    }
  }

  @Test
  void aCancellationEndsAStalledCommit() throws Exception {
    waits.close();
    Cancellation cancellation = new Cancellation();
    try (TcpProxy proxy = proxy(COMMIT, Fault.STALL_EVERYTHING)) {
      Load load = query(ONE).to(proxy.in(database.url())).cancellation(cancellation);
      CompletableFuture<Void> ended =
          CompletableFuture.runAsync(() -> assertFails(load, ErrorCode.COMMIT_UNKNOWN));
      proxy.awaitFault();
      cancellation.cancel();
      ended.get();
    }
  }

  @Test
  void aCancellationFreesTheTableThatAStalledCopyHolds() throws Exception {
    waits.close();
    database.execute("create table t (id int); insert into t values (7)");
    Cancellation cancellation = new Cancellation();
    try (TcpProxy proxy = proxy("PGCOPY", Fault.STALL_REQUEST)) {
      Load load = replace(ONE).to(proxy.in(database.url())).cancellation(cancellation);
      CompletableFuture<Void> ended =
          CompletableFuture.runAsync(() -> assertFails(load, ErrorCode.CANCELLED));
      proxy.awaitFault();
      cancellation.cancel();
      ended.get();
      database.execute("set lock_timeout = '30s'; update t set id = 8");
    }
    assertThat(rows()).containsExactly("8");
  }

  @Test
  void aCancellationEndsAWaitForALockJustBeforeTheCommit() throws Exception {
    query(ONE).table("first").run();
    Cancellation cancellation = new Cancellation();
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("begin; lock table _waybill.loads in share mode");
      CompletableFuture<Void> ended =
          CompletableFuture.runAsync(
              () -> assertFails(query(ONE).cancellation(cancellation), ErrorCode.CANCELLED));
      awaitBlockedStatement();
      cancellation.cancel();
      ended.get();
    }
    assertThat(objects()).containsExactly("first");
  }
}
