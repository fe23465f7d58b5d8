package dev.waybill.files.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ParseAheadTest {
  private final ExecutorService workers = Executors.newFixedThreadPool(2);
  private final LoadContext context =
      new LoadContext(
          "test",
          2,
          0,
          null,
          workers,
          () -> Path.of(""),
          ZoneOffset.UTC,
          false,
          new Cancellation());
  private final AtomicInteger fetched = new AtomicInteger();
  private final List<Integer> discarded = new ArrayList<>();

  @AfterEach
  void stopWorkers() {
    workers.shutdown();
  }

  @Test
  void staysAFewChunksAheadAndDiscardsThem() {
    try (ParseAhead<Integer, Integer> ahead =
        new ParseAhead<>(context, fetched::incrementAndGet, n -> -n, discarded::add)) {
      assertThat(ahead.next()).isEqualTo(-1);
      assertThat(ahead.next()).isEqualTo(-2);
    }
    assertThat(discarded).containsExactly(-3, -4, -5);
  }

  @Test
  void anotherThreadFetchesInOrderAndNothingIsLostAtTheClose() {
    ExecutorService fetcher = Executors.newFixedThreadPool(3);
    Thread caller = Thread.currentThread();
    try (ParseAhead<Integer, Integer> ahead =
        new ParseAhead<>(
            context,
            2,
            fetcher,
            () -> Thread.currentThread() == caller ? null : fetched.incrementAndGet(),
            n -> n,
            discarded::add)) {
      for (int n = 1; n <= 200; n++) {
        assertThat(ahead.next()).isEqualTo(n);
      }
    } finally {
      fetcher.shutdown();
    }
    assertThat(discarded).hasSize(fetched.get() - 200).isSorted();
  }

  @Test
  void aFailureToFetchComesAfterTheEarlierResults() {
    try (ParseAhead<Integer, Integer> ahead =
        new ParseAhead<>(
            context, () -> 1 / (1 - fetched.getAndIncrement()), n -> n, discarded::add)) {
      assertThat(ahead.next()).isEqualTo(1);
      assertThatThrownBy(ahead::next).isInstanceOf(ArithmeticException.class);
    }
  }
}
