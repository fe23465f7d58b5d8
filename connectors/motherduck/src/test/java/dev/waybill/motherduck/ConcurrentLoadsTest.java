package dev.waybill.motherduck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.motherduck.service.Lease;
import dev.waybill.motherduck.service.NativeRoute;
import dev.waybill.motherduck.service.ServiceAddress;
import dev.waybill.motherduck.service.ServiceDatabase;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unlike a file, the service lets others write while a load runs. */
@Timeout(120)
class ConcurrentLoadsTest {
  @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);

  private Load load(String query, Mode mode) {
    return Load.query(query).to(service.location()).table("t").mode(mode);
  }

  /** Runs the winner just before a statement of the loser's. */
  private void assertConflict(String statement, Load winner, Load loser) {
    service.onceBefore(statement, sql -> winner.run());
    LoadException refusal = StandIn.refusal(loser);
    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(service.tables()).containsExactly("t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"BEGIN", "INSERT INTO \"shop\".\"_waybill\".\"claims\""})
  void oneLoadIdCommitsOnce(String statement) {
    service.execute("CREATE TABLE t (id INTEGER)");
    assertConflict(
        statement,
        load("SELECT 1 AS id", Mode.APPEND).loadId("night"),
        load("SELECT 2 AS id", Mode.APPEND).loadId("night"));
    assertThat(service.query("FROM t")).containsExactly("1");
  }

  @Test
  void oneStateVersionCommitsOnce() {
    load("SELECT 1 AS id", Mode.APPEND).cursor("id").cursorName("c").run();
    Supplier<Load> next = () -> load("SELECT 2 AS id", Mode.APPEND).cursor("id").cursorName("c");
    assertConflict("BEGIN", next.get(), next.get());
    assertThat(service.query("FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"BEGIN", "COMMIT"})
  void twoMergesNeverBothInsertAKey(String statement) {
    service.execute("CREATE TABLE t (id INTEGER)");
    Supplier<Load> merge = () -> load("SELECT 1 AS id", Mode.MERGE).key("id");
    assertConflict(statement, merge.get(), merge.get());
    assertThat(service.query("FROM t")).containsExactly("1");
  }

  @Test
  void twoCreatesMakeOneTable() {
    assertConflict(
        "BEGIN", load("SELECT 1 AS id", Mode.CREATE), load("SELECT 2 AS id", Mode.CREATE));
    assertThat(service.query("FROM t")).containsExactly("1");
  }

  @Test
  void aColumnThatIsNarrowedMeanwhileRoundsNothing() {
    service.execute("CREATE TABLE t (id DECIMAL(9,2))");
    service.onceBefore("BEGIN", sql -> service.execute("ALTER TABLE t ALTER id TYPE INTEGER"));
    assertThat(StandIn.refusal(load("SELECT 1.25 AS id", Mode.APPEND)).code())
        .isEqualTo(ErrorCode.CONFLICT);
    assertThat(service.query("FROM t")).isEmpty();
  }

  @Test
  void appendsGoSideBySideAndLeaveEachOthersStagingAlone() {
    service.execute("CREATE TABLE t (id INTEGER)");
    service.onceBefore("BEGIN", sql -> load("SELECT 1 AS id", Mode.APPEND).run());
    load("SELECT 2 AS id", Mode.APPEND).run();
    assertThat(service.query("FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void aDeadLoadsStagingIsSweptOnceItsLeaseHasEnded() {
    service.onceBefore(
        "COMMIT",
        sql -> {
          throw new SQLException("connection reset");
        });
    assertThat(StandIn.refusal(load("SELECT 1 AS id", Mode.APPEND)).code())
        .isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    load("SELECT 2 AS id", Mode.APPEND).run();
    assertThat(service.tables()).hasSize(2);
    service.execute("UPDATE _waybill.running SET seen_at = seen_at - INTERVAL 31 MINUTE");
    load("SELECT 3 AS id", Mode.APPEND).run();
    assertThat(service.tables()).containsExactly("t");
    assertThat(service.query("FROM t ORDER BY id")).containsExactly("2", "3");
    assertThat(service.query("FROM _waybill.running")).isEmpty();
  }

  @Test
  void aRenewedLeaseKeepsItsTables() {
    load("SELECT 1 AS id", Mode.APPEND).run();
    try (LoadScope session =
            new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
        ServiceDatabase database =
            new ServiceDatabase(
                new ServiceAddress(null, "shop", "token", null),
                new NativeRoute(),
                service::connect,
                session.context());
        Lease lease = new Lease(database)) {
      service.execute("CREATE TABLE %s (id INTEGER)".formatted(lease.newTable()));
      service.execute("UPDATE _waybill.running SET seen_at = seen_at - INTERVAL 31 MINUTE");
      lease.renew();
      load("SELECT 2 AS id", Mode.APPEND).run();
      assertThat(service.tables()).hasSize(2);
    }
    assertThat(service.tables()).containsExactly("t");
  }
}
