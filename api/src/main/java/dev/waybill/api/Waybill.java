package dev.waybill.api;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The account of a finished load.
 *
 * @param target where the rows went, without secrets
 * @param rejectsFile null if there is none, or one for each table
 * @param snapshot the number of the snapshot that holds the rows, if the target is a lake
 */
public record Waybill(
    String loadId,
    Status status,
    String target,
    Mode mode,
    List<TableReport> tables,
    @Nullable Path rejectsFile,
    Instant started,
    Duration elapsed,
    @Nullable Long snapshot) {
  /** How the load ended. One that failed has no waybill: it throws {@link LoadException}. */
  public enum Status {
    COMMITTED,
    /** A load of this id had committed before, so this one did nothing. */
    ALREADY_LOADED,
    DRY_RUN
  }

  public long rowsLoaded() {
    return tables.stream().mapToLong(TableReport::rowsLoaded).sum();
  }
}
