package dev.waybill.api.net;

import dev.waybill.api.Texts;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one thread that looks after every {@link Watch} of the process, while there is any. */
public final class Watchdog {
  private static final Duration TICK = Duration.ofMillis(200);

  /** A load's connections often stall together, and one line is enough for all. */
  private static final Duration SAME_NEWS = Duration.ofSeconds(5);

  private static final Set<Watch> WATCHES = new HashSet<>();
  private static boolean running;
  private static @Nullable Consumer<String> listener;
  private static String lastLine = "";
  private static long lastTold;

  private Watchdog() {}

  /**
   * Sets who hears what this process's loads are waiting for, a line at a time. With null, the
   * default, it goes to the {@link System.Logger} named {@code dev.waybill}.
   */
  public static synchronized void tellTo(@Nullable Consumer<String> newListener) {
    listener = newListener;
    lastLine = "";
  }

  static void tell(String line) {
    Consumer<String> hearing;
    synchronized (Watchdog.class) {
      if (line.equals(lastLine) && System.nanoTime() - lastTold < SAME_NEWS.toNanos()) {
        return;
      }
      lastLine = line;
      lastTold = System.nanoTime();
      hearing = listener;
    }
    if (hearing == null) {
      System.getLogger("dev.waybill").log(System.Logger.Level.INFO, Texts.printable(line));
    } else {
      hearing.accept(Texts.printable(line));
    }
  }

  static synchronized void add(Watch watch) {
    WATCHES.add(watch);
    if (!running) {
      running = true;
      inBackground(Watchdog::run);
    }
  }

  static synchronized void remove(Watch watch) {
    WATCHES.remove(watch);
  }

  static synchronized List<Watch> current() {
    return List.copyOf(WATCHES);
  }

  private static synchronized List<Watch> watches() {
    running = !WATCHES.isEmpty();
    return current();
  }

  private static void run() {
    List<Watch> watches;
    do {
      LockSupport.parkNanos(TICK.toNanos());
      watches = watches();
      watches.forEach(Watch::check);
    } while (!watches.isEmpty());
  }

  static void inBackground(Runnable task) {
    daemon("waybill-watchdog", task).start();
  }

  static Thread daemon(String name, Runnable task) {
    // It inherits no thread-local values, or its connections would count as a watched one's.
    Thread thread = new Thread(null, task, name, 0, false);
    thread.setDaemon(true);
    return thread;
  }
}
