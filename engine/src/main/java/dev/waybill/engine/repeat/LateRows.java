package dev.waybill.engine.repeat;

import dev.waybill.api.LoadException;
import dev.waybill.sql.DuckDb;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a cursor's load that the cursor alone cannot tell from loaded ones, as they lie below
 * it. They are looked up in the table.
 *
 * @param zone the condition that they meet
 * @param stored a table with a {@code hash} and the cursor's {@code value} for the table's rows in
 *     the zone; null if they have not been read, as mostly no row is late
 * @param onFound told the least value of the late rows, if the table's were not read
 * @param withTies whether the source gives all its rows that share a late row's value
 * @param refusal null to load those that the table lacks; otherwise the error for their number
 */
public record LateRows(
    CursorWindow window,
    String zone,
    @Nullable String stored,
    Consumer<@Nullable String> onFound,
    boolean withTies,
    @Nullable LongFunction<LoadException> refusal) {
  /** Takes the rows that the target has out of a temporary table, and returns their number. */
  public long settle(String rows, DuckDb duckDb) {
    String late = "(FROM %s WHERE %s)".formatted(rows, zone);
    long found = duckDb.queryLong("SELECT count(*) FROM " + late);
    if (found == 0) {
      return 0;
    }
    if (stored == null) {
      onFound.accept(window.least(late, duckDb));
      throw new ReadAgainException();
    }
    String lacking =
        window.without(
            "(SELECT hash, count(*) AS copies FROM %s GROUP BY hash)".formatted(stored),
            late,
            "false");
    if (refusal != null) {
      long missing = duckDb.queryLong("SELECT count(*) FROM (%s)".formatted(lacking));
      if (missing > 0) {
        throw refusal.apply(missing);
      }
      duckDb.execute(
          "DELETE FROM %s WHERE %s AND %s".formatted(rows, zone, window.isBelowStart(duckDb)));
      return 0;
    }
    duckDb.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS (%2$s) UNION ALL FROM %1$s WHERE (%3$s) IS NOT TRUE"
            .formatted(rows, withTies ? surplus(lacking, late) : lacking, zone));
    return found - duckDb.queryLong("SELECT count(*) FROM " + late);
  }

  /**
   * Without a key, a row that has changed looks new. But then its value has no more rows than
   * before.
   */
  private String surplus(String lacking, String late) {
    return """
        SELECT * FROM (%1$s) AS lacking QUALIFY row_number() OVER (PARTITION BY %2$s) <=
          (SELECT count(*) FROM %3$s AS late WHERE late.%2$s IS NOT DISTINCT FROM lacking.%2$s)
          - (SELECT count(*) FROM %4$s AS held WHERE held.value IS NOT DISTINCT FROM lacking.%2$s)"""
        .formatted(lacking, window.name(), late, stored);
  }
}
