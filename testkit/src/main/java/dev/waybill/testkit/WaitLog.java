package dev.waybill.testkit;

import dev.waybill.api.net.SilenceLimits;
import dev.waybill.api.net.Watchdog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Collects what loads say they are waiting for, and shortens their patience, until it is closed.
 */
public final class WaitLog implements AutoCloseable {
  private static final int MOST_ROUNDS = 6000;

  private final List<String> lines = new CopyOnWriteArrayList<>();

  /** A load first speaks after a twelfth of these seconds, and gives a stall up after all. */
  public WaitLog(int patienceSeconds) {
    System.setProperty(SilenceLimits.PROPERTY, Integer.toString(patienceSeconds));
    Watchdog.tellTo(lines::add);
  }

  public List<String> lines() {
    return List.copyOf(lines);
  }

  /** Waits for a line that holds a text, and returns it. */
  public String await(String text) throws InterruptedException {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      for (String line : lines) {
        if (line.contains(text)) {
          return line;
        }
      }
      Thread.sleep(20);
    }
    throw new AssertionError("no line holds " + text + ": " + lines);
  }

  @Override
  public void close() {
    System.clearProperty(SilenceLimits.PROPERTY);
    Watchdog.tellTo(null);
  }
}
