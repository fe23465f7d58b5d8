package dev.waybill.compat.lakexpress.job;

import dev.waybill.api.TableName;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.UUID;

/**
 * One run of a job.
 *
 * @param settings the job's flags at the time
 */
public record JobRun(
    String id, String syncId, LakeXpressFlags settings, Instant started, Status status) {
  public enum Status {
    RUNNING,
    COMPLETED,
    FAILED
  }

  /**
   * One table of a run.
   *
   * @param number its place among the run's tables
   * @param rows that this run exported
   * @param detail why it failed, or else its published name
   */
  public record Table(int number, TableName name, Step step, long rows, String detail) {
    public Table at(Step next, long nextRows, String nextDetail) {
      return new Table(number, name, next, nextRows, nextDetail);
    }
  }

  /** How far a table has come. */
  public enum Step {
    PENDING,
    FAILED,
    EXPORTED,
    PUBLISH_FAILED,
    PUBLISHED;

    public boolean isExported() {
      return this != PENDING && this != FAILED;
    }
  }

  public static JobRun start(String syncId, LakeXpressFlags settings) {
    return new JobRun(
        UUID.randomUUID().toString(),
        syncId,
        settings,
        Instant.now().truncatedTo(ChronoUnit.MILLIS),
        Status.RUNNING);
  }

  /** A status or a step as it is stored and shown. */
  public static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
