package dev.waybill.s3;

import static dev.waybill.testkit.storage.FaultProxy.ALWAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.testkit.WaitLog;
import dev.waybill.testkit.storage.FaultProxy;
import dev.waybill.testkit.storage.S3Server;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a load leaves, and says, when its store falls silent. */
@Timeout(value = 50, threadMode = SEPARATE_THREAD)
class StallTest {
  private final S3Server.Bucket bucket = S3Server.shared().newBucket();
  private final FaultProxy proxy = bucket.proxy();
  private final Cancellation cancellation = new Cancellation();

  private static LoadException refusal(Load load) {
    return requireNonNull(catchThrowableOfType(LoadException.class, load::run));
  }

  @AfterEach
  void removeBucket() {
    bucket.close();
  }

  private Load replace(int id) {
    return Load.query("SELECT %s AS id".formatted(id))
        .to(bucket.url("out/"))
        .table("t")
        .mode(Mode.REPLACE);
  }

  private List<String> parts() {
    return bucket.keys().stream().filter(key -> key.startsWith("out/t/part-")).toList();
  }

  /** Late enough for a small body to be sent, which would otherwise be broken off. */
  private void cancelSoon() {
    CompletableFuture.delayedExecutor(700, TimeUnit.MILLISECONDS).execute(cancellation::cancel);
  }

  /** The store acts on this request and then falls silent, and the load is cancelled. */
  private void cancelAt(String request) {
    proxy.before(
        request,
        1,
        () -> {
          proxy.stall("", ALWAYS);
          cancelSoon();
        });
    proxy.stallReply(request, 1, -1);
  }

  @Test
  void aDeadStoreIsGivenUpAndCleaningUpDoesNotWaitAgain() {
    proxy.stall("", ALWAYS);
    try (WaitLog log = new WaitLog(2);
        ObjectStore store =
            ObjectStore.open(StoreUrl.parse(Location.of(bucket.url(""))), cancellation)) {
      assertThatThrownBy(() -> store.stat("a"))
          .hasMessageContaining("stopped answering (2 attempts)");
      for (int file = 0; file < 100; file++) {
        assertThatThrownBy(() -> store.delete("a")).hasMessageContaining("stopped answering");
      }
      assertThat(proxy.requests()).hasSizeLessThan(20);
      assertThat(log.lines())
          .anyMatch(line -> line.contains("is tried again, since the server stopped answering"));
    }
  }

  @Test
  void aCancelledCommitToASilentStoreIsUnknownAndDeletesNothing() {
    replace(1).run();
    proxy.reset();
    cancelAt("^PUT \\S*\\.outcome");
    try (WaitLog log = new WaitLog(40)) {
      assertThat(refusal(replace(2).cancellation(cancellation)).code())
          .isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    }
    assertThat(parts()).hasSize(2);
    assertThat(
            proxy.requests().stream()
                .dropWhile(request -> !request.matches("(?s)PUT \\S*\\.outcome.*")))
        .isNotEmpty()
        .noneMatch(request -> request.matches("(?s)(DELETE|POST) .*"));
  }

  @Test
  void aFileThatArrivesAfterItsLoadWasCancelledDoesNotCount() {
    replace(1).run();
    String old = parts().get(0);
    proxy.reset();
    proxy.before("^PUT \\S*/part-", 1, this::cancelSoon);
    proxy.stall("^PUT \\S*/part-", 1);
    try (WaitLog log = new WaitLog(80)) {
      assertThat(refusal(replace(2).cancellation(cancellation)).code())
          .isEqualTo(ErrorCode.CANCELLED);
    }
    String late =
        proxy.requests().stream()
            .filter(head -> head.matches("(?s)PUT \\S*/part-.*"))
            .findFirst()
            .orElseThrow()
            .replaceFirst("(?s).*?(out/t/\\S*).*", "$1");
    bucket.put(late, bucket.get(old));

    Load.from(bucket.url("out/t/")).to(bucket.url("rows.csv")).run();
    assertThat(bucket.get("rows.csv")).asString(UTF_8).isEqualTo("id\n1\n");
  }

  @Test
  void anUnansweredUploadOfOneObjectIsUnknownThoughTheObjectIsStillTheOld() {
    bucket.put("a.csv", "id\n1\n");
    proxy.before("^PUT ", 1, this::cancelSoon);
    proxy.stall("^PUT ", 1);
    try (WaitLog log = new WaitLog(40)) {
      Load load =
          Load.query("SELECT 2 AS id")
              .to(bucket.url("a.csv"))
              .mode(Mode.REPLACE)
              .cancellation(cancellation);
      LoadException failure = refusal(load);
      assertThat(failure.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
      assertThat(failure)
          .hasMessageContaining("may have replaced")
          .hasMessageNotContaining("nothing was loaded");
    }
  }
}
