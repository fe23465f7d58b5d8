package dev.waybill.kit.file.stage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies the stored rows that a merge's keys match. Where one column changes with every update,
 * such as the time of the last change, it reads no others.
 */
record MatchedRows(KeyLookup lookup, DuckDb connection) {
  static final String TABLE = "temp.main.waybill_matched";

  private static final int SAMPLE = 256;

  /** With fewer, the sample costs more than it can save. */
  private static final long LEAST_STORED = 1_000_000;

  private static final long LEAST_STAGED = 20L * SAMPLE;

  /**
   * Fills {@link #TABLE}.
   *
   * @param condition what the rows must meet besides; {@code true} if any column is only compared
   * @param onlyCompared for each column whose stored value is not kept, the condition that it
   *     differs
   * @return true if each is known to differ from its staged row; the table then lacks most columns
   */
  boolean copy(String condition, Map<String, String> onlyCompared, long staged) {
    if (onlyCompared.size() > 1
        && staged >= LEAST_STAGED
        && lookup.stored().rowsInFiles() >= LEAST_STORED) {
      lookup.copySomeMatches(SAMPLE, TABLE);
      if (connection.queryLong("SELECT count(*) FROM " + TABLE) < SAMPLE) {
        return false;
      }
      String telling = firstThatAlwaysDiffers(onlyCompared);
      if (telling != null) {
        List<String> others =
            onlyCompared.keySet().stream().filter(name -> !name.equals(telling)).toList();
        lookup.copyMatches(
            "stored.* EXCLUDE (%s)".formatted(DuckDbSql.identifiers(others)), condition, TABLE);
        if (firstThatAlwaysDiffers(Map.of(telling, requireNonNull(onlyCompared.get(telling))))
            != null) {
          return true;
        }
      }
    }
    lookup.copyMatches("stored.*", condition, TABLE);
    return false;
  }

  private @Nullable String firstThatAlwaysDiffers(Map<String, String> conditions) {
    int position =
        (int)
            connection.queryLong(
                "SELECT coalesce(list_position([%s], true), 0) FROM %s AS staged JOIN %s AS stored ON %s"
                    .formatted(
                        conditions.values().stream()
                            .map("bool_and(coalesce(%s, false))"::formatted)
                            .collect(joining(", ")),
                        FileMerge.STAGED,
                        TABLE,
                        lookup.sameKey()));
    return position == 0 ? null : List.copyOf(conditions.keySet()).get(position - 1);
  }
}
