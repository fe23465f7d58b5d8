package dev.waybill.postgresql.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Split;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How many of a table's rows meet a condition that no index serves, and where they lie. One scan
 * finds that, by ranges of pages on several connections, so that a few rows need no second one.
 *
 * @param places their row ids; null if there are too many to list
 * @param keys those of all rows; null unless they are integers
 */
record MatchingRows(
    long total, long matching, @Nullable List<String> places, @Nullable IntegerKeys keys) {
  private static final int MOST_PLACES = 100_000;

  /** The server holds the row ids and keys of a range in its memory. */
  private static final long RANGE_BYTES = 32 << 20;

  private static final String LISTING =
      """
      SELECT total, coalesce(cardinality(ids), 0)::int8,
        CASE WHEN cardinality(ids) <= %s THEN array_to_string(ids, ' ') END, keys
      FROM (%s) AS found (total, ids, keys)""";

  static MatchingRows find(
      Snapshot snapshot, RowSet rows, String condition, @Nullable String where) {
    RowSet.Table table = requireNonNull(rows.table());
    List<Split> ranges =
        snapshot.call(
            rows.description(),
            session ->
                SplitConditions.byPage(
                    session,
                    rows,
                    ReadRequest.DEFAULT.withWhere(where),
                    (int) (table.bytes() / RANGE_BYTES + 1)));
    boolean lists = table.bytes() / ranges.size() <= 2 * RANGE_BYTES;
    IntegerKeys keys =
        snapshot
            .call(rows.description(), session -> IntegerKeys.column(session, table))
            .filter(column -> lists)
            .map(column -> new IntegerKeys(snapshot, rows, where, column, ranges))
            .orElse(null);
    AtomicLong total = new AtomicLong();
    AtomicLong matching = new AtomicLong();
    Function<Split, List<String>> scan =
        range -> {
          // Where rows have changed, some are likely to be gone, and all keys will be asked for.
          IntegerKeys taker = keys != null && matching.get() > 0 && keys.hasRoom() ? keys : null;
          String select =
              lists
                  ? "count(*), array_agg(ctid) FILTER (WHERE %s), %s"
                      .formatted(condition, taker == null ? "NULL" : taker.aggregate())
                  : "count(*), count(*) FILTER (WHERE %s), NULL".formatted(condition);
          String query = rows.query(select, where, range.selector());
          return snapshot.onlyRow(
              rows.description(),
              lists ? LISTING.formatted(MOST_PLACES - matching.get(), query) : query,
              fields -> {
                total.addAndGet(fields.get(0).getLong());
                matching.addAndGet(fields.get(1).getLong());
                if (taker != null) {
                  taker.keep(range, fields.get(3));
                }
                String ids = UTF_8.decode(fields.get(2)).toString();
                return ids.isEmpty() ? List.of() : List.of(ids.split(" ", -1));
              });
        };
    List<String> places =
        Threads.map("count", ranges, snapshot.context().jobs(), scan).stream()
            .flatMap(List::stream)
            .toList();
    return new MatchingRows(
        total.get(), matching.get(), places.size() == matching.get() ? places : null, keys);
  }

  /** Has the rows that meet the condition fetched by their ids. Partitions share those. */
  RowSet narrow(RowSet meeting) {
    return places == null
        ? meeting
        : meeting
            .where(
                places.stream()
                    .map(id -> '"' + id + '"')
                    .collect(joining(",", "ctid = ANY ('{", "}'::tid[])")))
            .unsplit();
  }
}
