package dev.waybill;

import dev.waybill.api.Mode;
import java.util.List;

/** The waybills that a target has kept. */
public final class History {
  private History() {}

  /**
   * Reads a target's history, and writes nothing.
   *
   * @return each waybill as {@link JsonWaybill} wrote it, newest first
   */
  public static List<String> of(String target, int limit) {
    return HistoryRun.run(Load.from(target).to(target).request(Mode.APPEND), limit);
  }
}
