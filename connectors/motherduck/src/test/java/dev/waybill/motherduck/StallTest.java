package dev.waybill.motherduck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.testkit.WaitLog;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A service that falls silent, in calls that heed no interrupt, as the drivers' do not. */
@Timeout(value = 100, threadMode = SEPARATE_THREAD)
class StallTest {
  @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);
  private final Cancellation cancellation = new Cancellation();
  private final CompletableFuture<Boolean> end = new CompletableFuture<>();

  @AfterEach
  void failStatements() {
    end.cancel(false);
  }

  private Load load(String location) {
    return Load.query("SELECT 1 AS id").to(location).table("t").cancellation(cancellation);
  }

  @Test
  void aLongStatementIsToldAndWaitedFor() {
    service.onceBefore(
        "COMMIT", sql -> end.completeOnTimeout(true, 2500, TimeUnit.MILLISECONDS).join());
    try (WaitLog log = new WaitLog(2)) {
      load(StandIn.NATIVE).run();
      assertThat(log.lines())
          .anyMatch(line -> line.matches("waiting for .*shop: it is at work on a statement"));
    }
    assertThat(service.query("FROM t")).containsExactly("1");
  }

  @Test
  void aDeadServiceIsGivenUp() {
    service.hook = sql -> end.join();
    try (WaitLog log = new WaitLog(1)) {
      LoadException failure = StandIn.refusal(load(StandIn.ENDPOINT));
      assertThat(failure.code()).isEqualTo(ErrorCode.CONNECTION_FAILED);
      assertThat(failure).hasMessageContaining("does not answer a second connection either");
    }
  }

  @Test
  void aCancelledCommitIsUnknownAndDropsNothing() {
    service.onceBefore(
        "COMMIT",
        sql -> {
          cancellation.cancel();
          end.join();
        });
    assertThat(StandIn.refusal(load(StandIn.NATIVE)).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    assertThat(service.statements).last().isEqualTo("COMMIT");
  }
}
