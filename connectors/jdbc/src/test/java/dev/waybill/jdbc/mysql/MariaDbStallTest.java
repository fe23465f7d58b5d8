package dev.waybill.jdbc.mysql;

import static dev.waybill.jdbc.Refusals.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.jdbc.Contexts;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.testkit.TcpProxy;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class MariaDbStallTest {
  private static final String COMMIT = "\3COMMIT";

  private final MariaDbDatabase database = new MariaDbDatabase();
  private final WaitLog log = new WaitLog(2);
  private final Cancellation cancellation = new Cancellation();

  @BeforeEach
  void createTable() {
    database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
  }

  @AfterEach
  void closeLog() {
    log.close();
  }

  private Load append(String url) {
    return Load.query("SELECT 123456789 AS id")
        .to(url)
        .table("t")
        .mode(Mode.APPEND)
        .cancellation(cancellation);
  }

  private TcpProxy proxy(String text, TcpProxy.Fault fault) throws IOException {
    return new TcpProxy(database.server.port(), text, fault);
  }

  @Test
  void aLocksHolderIsNamedAndASignalEndsTheWait() throws Exception {
    try (JdbcSession other =
        new MySql(Location.of(database.location()), Contexts.plain())
            .open(JdbcDatabase.Access.WRITE)) {
      other.begin();
      other.execute("INSERT INTO t VALUES (123456789)");
      CompletableFuture<LoadException> refusal =
          CompletableFuture.supplyAsync(() -> refusal(append(database.location())::run));

      log.await("connection " + other.number("SELECT CONNECTION_ID()") + " of root@");
      cancellation.cancel();
      assertThat(refusal.get().code()).isEqualTo(ErrorCode.CANCELLED);
    }
  }

  @Test
  void aStalledCopyIsGivenUpWithItsLocks() throws IOException {
    try (TcpProxy proxy = proxy("123456789", TcpProxy.Fault.STALL_REQUEST)) {
      LoadException refusal = refusal(append(proxy.in(database.location()))::run);

      assertThat(refusal).hasMessageContainingAll("table t", "network has stalled");
      assertThat(refusal.code()).isEqualTo(ErrorCode.CONNECTION_FAILED);
      database.execute("SET lock_wait_timeout = 20; TRUNCATE t");
    }
  }

  @Test
  void aServerThatFallsSilentInAReadIsGivenUp() throws IOException {
    try (TcpProxy proxy = proxy("CONSISTENT SNAPSHOT", TcpProxy.Fault.STALL_EVERYTHING)) {
      Load load =
          Load.from(proxy.in(database.location()) + "?connectTimeout=1000")
              .to(database.location())
              .table("copy");

      assertThat(refusal(load::run)).hasMessageContaining("a new connection either");
    }
  }

  @Test
  void aCommitWhoseReplyStallsIsSettledFromTheHistory() throws IOException {
    try (TcpProxy proxy = proxy(COMMIT, TcpProxy.Fault.STALL_REPLY)) {
      assertThat(append(proxy.in(database.location())).run().status())
          .isEqualTo(Waybill.Status.COMMITTED);
    }
    assertThat(log.lines()).anyMatch(line -> line.startsWith("waiting for mariadb://"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"123456789", COMMIT})
  void aSignalInAStallFreesTheServersLocks(String stalled) throws Exception {
    log.close();
    try (TcpProxy proxy = proxy(stalled, TcpProxy.Fault.STALL_REQUEST)) {
      CompletableFuture<LoadException> refusal =
          CompletableFuture.supplyAsync(() -> refusal(append(proxy.in(database.location()))::run));
      proxy.awaitFault();
      cancellation.cancel();

      assertThat(refusal.get().code())
          .isEqualTo(stalled.equals(COMMIT) ? ErrorCode.COMMIT_UNKNOWN : ErrorCode.CANCELLED);
      database.execute("SET lock_wait_timeout = 5; TRUNCATE t");
    }
  }

  @Test
  void aSignalInAStalledCommitIsAnUnknownOutcome() throws Exception {
    log.close();
    try (TcpProxy proxy = proxy(COMMIT, TcpProxy.Fault.STALL_EVERYTHING)) {
      CompletableFuture<LoadException> refusal =
          CompletableFuture.supplyAsync(() -> refusal(append(proxy.in(database.location()))::run));
      proxy.awaitFault();
      cancellation.cancel();

      assertThat(refusal.get(15, TimeUnit.SECONDS).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    }
  }
}
