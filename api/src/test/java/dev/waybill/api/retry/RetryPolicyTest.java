package dev.waybill.api.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RetryPolicyTest {
  private static final Duration HOUR = Duration.ofHours(1);

  @Test
  void pausesDoubleUpToTheLongestAndVary() {
    RetryPolicy policy = RetryPolicy.request(100);
    assertThat(policy.pauseAfter(1).toMillis()).isBetween(50L, 100L);
    assertThat(policy.pauseAfter(4).toMillis()).isBetween(400L, 800L);
    assertThat(policy.pauseAfter(100).toMillis()).isBetween(5_000L, 10_000L);
    assertThat(Stream.generate(() -> policy.pauseAfter(100)).limit(20).distinct())
        .hasSizeGreaterThan(1);
  }

  @Test
  void endsAfterItsAttemptsOrItsTime() {
    Attempts counted = new RetryPolicy(Duration.ZERO, Duration.ZERO, 3, HOUR).beginUncancellable();
    assertThat(Stream.generate(counted::again).limit(4)).containsExactly(true, true, false, false);
    assertThat(counted.count()).isEqualTo(3);

    long start = System.nanoTime();
    Attempts timed = RetryPolicy.lock(Duration.ofMillis(100)).beginUncancellable();
    assertThat(Stream.generate(timed::again).anyMatch(again -> !again)).isTrue();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(100));
  }

  @Test
  void waitsAsLongAsTheServerAsks() {
    long start = System.nanoTime();
    assertThat(
            RetryPolicy.request(1).beginUncancellable().again(Duration.ofMillis(300), () -> true))
        .isTrue();
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(300));
  }

  @Test
  void aCancellationEndsAPause() {
    Cancellation cancellation = new Cancellation();
    Attempts attempts = RetryPolicy.request(1).begin(cancellation);
    assertThatThrownBy(
            () ->
                attempts.again(
                    HOUR,
                    () -> {
                      cancellation.cancel();
                      return true;
                    }))
        .isInstanceOfSatisfying(
            LoadException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
  }
}
