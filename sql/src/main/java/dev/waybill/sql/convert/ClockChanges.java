package dev.waybill.sql.convert;

import static dev.waybill.sql.convert.Conversion.cast;

import dev.waybill.api.type.DataType;

/**
 * Finds the local times that a zone skips or repeats when its clocks change. Neither is one moment,
 * and DuckDB's casts would choose one. The zone is the session's.
 */
public final class ClockChanges {
  /** DuckDB evaluates this once for a query, so a zone with one offset costs nothing for a row. */
  static final String FIXED_ZONE = "regexp_matches(current_setting('TimeZone'), '^(UTC$|Etc/)')";

  /** Follows the reason for refusing a value that has times among its members. */
  static final String HINT = "; for a time at which the clocks change, pass a fixed --time-zone";

  private ClockChanges() {}

  /** Why a time that the clocks skip is refused, to follow the value. */
  public static String whySkipped(String zone) {
    return "does not occur in " + zone + remedy();
  }

  /** Why a time that the clocks pass twice is refused, to follow the value. */
  public static String whyRepeated(String zone) {
    return "occurs twice in " + zone + remedy();
  }

  private static String remedy() {
    return ", where the clocks change then; give it an offset, or pass a fixed --time-zone";
  }

  /** SQL that is false for a timestamp that the clocks skip or repeat, else true. */
  static String occursOnce(String local) {
    return "(%s AND %s)".formatted(isNotSkipped(local), isNotRepeated(local));
  }

  static String isNotSkipped(String local) {
    return unless("CAST(%s AS TIMESTAMP) <> %s".formatted(instant(local), local));
  }

  /** DuckDB takes the later of two moments. The earlier has the offset of the day before. */
  static String isNotRepeated(String local) {
    String instant = instant(local);
    String before = "timezone(%s - INTERVAL 24 HOURS)".formatted(instant);
    String setBack = "(%s - timezone(%s))".formatted(before, instant);
    return unless(
        "CASE WHEN %1$s > 0 THEN timezone(%2$s - to_seconds(%1$s)) = %3$s END"
            .formatted(setBack, instant, before));
  }

  private static String unless(String fault) {
    return "(%s OR TRY(%s) IS NOT TRUE)".formatted(FIXED_ZONE, fault);
  }

  /** A date or timestamp as a plain TIMESTAMP, which is what the other methods take. */
  static String local(String input, DataType type) {
    // DuckDB's own cast rounds nanoseconds, perhaps across the change.
    return cast(type.inNanoseconds() ? cast(input, DataType.VARCHAR) : input, DataType.TIMESTAMP);
  }

  private static String instant(String local) {
    return cast(local, DataType.TIMESTAMPTZ);
  }
}
