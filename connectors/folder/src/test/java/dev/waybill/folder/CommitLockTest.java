package dev.waybill.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(100)
class CommitLockTest {
  /** Holds a lock until its input ends. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] arguments) throws IOException {
      try (CommitLock lock = CommitLock.take(Path.of(arguments[0]), new Cancellation())) {
        System.out.println();
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void aLoadNamesTheProcessThatItWaitsForAndObeysACancellation(@TempDir Path folder)
      throws Exception {
    Path lock = folder.resolve("_waybill/lock");
    Process holder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName(),
                lock.toString())
            .start();
    try (WaitLog log = new WaitLog(1)) {
      assertThat(holder.getInputStream().read()).isPositive();
      Cancellation cancellation = new Cancellation();
      Load load =
          Load.query("SELECT 1 AS id").to(folder + "/").table("t").cancellation(cancellation);
      CompletableFuture<LoadException> failure =
          CompletableFuture.supplyAsync(() -> TargetTestBase.refusal(load));

      assertThat(log.await("waiting for the lock"))
          .endsWith("lock: process %s holds it".formatted(holder.pid()));
      cancellation.cancel();
      assertThat(failure.get().code()).isEqualTo(ErrorCode.CANCELLED);
    } finally {
      holder.destroy();
    }
  }
}
