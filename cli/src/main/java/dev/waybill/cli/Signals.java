package dev.waybill.cli;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.output.Terminal;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into a cancellation. The process then ends when the command does, and
 * with the command's status, because a commit that has begun may still succeed.
 */
final class Signals {
  private static final long ROUND_MILLIS = 200;
  private static final int QUIET_ROUNDS = 15;

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile int status;

  private Signals() {}

  static Signals cancelling(Cancellation cancellation, Terminal terminal) {
    Signals signals = new Signals();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> signals.stop(cancellation, terminal), "waybill-stop"));
    return signals;
  }

  /** Ends the process. */
  void exit(int exitStatus) {
    status = exitStatus;
    finished.countDown();
    System.exit(exitStatus);
  }

  private void stop(Cancellation cancellation, Terminal terminal) {
    if (finished.getCount() == 0) {
      return;
    }
    try {
      int round = 0;
      do {
        // Repeated, since a statement that is just starting can miss a cancellation.
        cancellation.cancel();
        if (++round == QUIET_ROUNDS) {
          terminal.tell("waybill: stopping, once the clean-up or the commit under way has ended");
        }
      } while (!finished.await(ROUND_MILLIS, TimeUnit.MILLISECONDS));
      Runtime.getRuntime().halt(status);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
