package dev.waybill.iceberg;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.testkit.WaitLog;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A catalog that falls silent. */
@Timeout(value = 100, threadMode = SEPARATE_THREAD)
class StallTest {
  private final TestCatalog catalog;
  private final Cancellation cancellation = new Cancellation();
  private final CompletableFuture<Boolean> end = new CompletableFuture<>();

  StallTest(@TempDir Path folder) {
    catalog = new TestCatalog(folder.resolve("warehouse"));
  }

  private static LoadException refusal(Load load) {
    return requireNonNull(catchThrowableOfType(LoadException.class, load::run));
  }

  @AfterEach
  void releaseRequests() {
    end.complete(true);
  }

  private Load append(int id) {
    return Load.query("SELECT %s AS id".formatted(id))
        .to(catalog.location())
        .table("t")
        .mode(Mode.APPEND)
        .cancellation(cancellation);
  }

  @Test
  void aSilentCatalogIsToldAndGivenUp() {
    catalog.meddler = (request, response, server) -> end.join();
    try (WaitLog log = new WaitLog(1)) {
      LoadException failure = refusal(append(1));
      assertThat(failure.code()).isEqualTo(ErrorCode.CONNECTION_FAILED);
      assertThat(failure).hasMessageContaining("stopped answering");
      assertThat(log.lines()).anyMatch(line -> line.matches("waiting for iceberg.*: no answer.*"));
    }
  }

  @Test
  void aCancelledCommitIsUnknownAndKeepsItsFiles() {
    append(1).run();
    AtomicBoolean silent = new AtomicBoolean();
    catalog.meddler =
        (request, response, server) -> {
          if (TestCatalog.isCommit(request)) {
            catalog.serveUnheard(request, response);
            silent.set(true);
            cancellation.cancel();
          }
          if (silent.get()) {
            end.join();
          } else {
            server.run();
          }
        };
    try (WaitLog log = new WaitLog(40)) {
      LoadException failure = refusal(append(2));
      assertThat(failure.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
      assertThat(failure).hasMessageContaining("cancelled while the server was silent");
    }
    assertThat(catalog.values("t", "id")).containsExactly("1", "2");
  }
}
