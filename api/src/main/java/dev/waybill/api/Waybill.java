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
 * @param schema null unless the load is a migration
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
    @Nullable Long snapshot,
    @Nullable Log log,
    @Nullable Schema schema) {

  /** A waybill of a plain load. */
  public Waybill(
      String loadId,
      Status status,
      String target,
      Mode mode,
      List<TableReport> tables,
      @Nullable Path rejectsFile,
      Instant started,
      Duration elapsed,
      @Nullable Long snapshot) {
    this(loadId, status, target, mode, tables, rejectsFile, started, elapsed, snapshot, null, null);
  }

  /**
   * Where a sync stands in its source's log.
   *
   * @param position in the source's own notation
   * @param lag from the commit of the oldest change in the source to this one; null without changes
   * @param heldBytes how much log the source keeps for this sync; null if it keeps none for it
   */
  public record Log(String position, @Nullable Duration lag, @Nullable Long heldBytes) {}

  /**
   * What a migration has made besides rows, and what not.
   *
   * @param statements all DDL that was run or, in a dry run, would be
   */
  public record Schema(List<String> statements, List<LeftBehind> leftBehind) {}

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
