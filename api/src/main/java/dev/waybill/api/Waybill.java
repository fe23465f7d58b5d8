package dev.waybill.api;

import java.time.Duration;
import java.util.List;

/**
 * The account of a finished load.
 *
 * @param target where the rows went, without secrets
 */
public record Waybill(
    String loadId,
    Status status,
    String target,
    Mode mode,
    List<TableReport> tables,
    Duration elapsed) {
  /** How the load ended. One that failed has no waybill: it throws {@link LoadException}. */
  public enum Status {
    COMMITTED,
    DRY_RUN
  }

  public long rowsLoaded() {
    return tables.stream().mapToLong(TableReport::rowsLoaded).sum();
  }
}
