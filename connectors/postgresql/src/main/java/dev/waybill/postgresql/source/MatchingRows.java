package dev.waybill.postgresql.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Split;
import dev.waybill.postgresql.decode.CopyRows;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How many of a table's rows meet a condition that no index serves, and where they lie. One scan
 * finds that, by ranges of pages on several connections, so that a few rows need no second one.
 *
 * @param places their row ids; null if there are too many to list
 */
record MatchingRows(long total, long matching, @Nullable List<String> places) {
  private static final int MOST_PLACES = 100_000;

  /** The server holds the row ids of a range in its memory. */
  private static final long RANGE_BYTES = 32 << 20;

  private static final String LISTING =
      """
      SELECT concat_ws(' ', total, coalesce(cardinality(ids), 0),
        CASE WHEN cardinality(ids) <= %s THEN array_to_string(ids, ' ') END)
      FROM (%s) AS found (total, ids)""";

  static MatchingRows find(
      Snapshot snapshot, RowSet rows, String condition, @Nullable String where) {
    long bytes = requireNonNull(rows.table()).bytes();
    ReadRequest request =
        new ReadRequest(null, where, Map.of(), Map.of(), ReadRequest.Evidence.SAMPLE);
    List<Split> ranges =
        snapshot.call(
            rows.description(),
            session ->
                SplitConditions.byPage(session, rows, request, (int) (bytes / RANGE_BYTES + 1)));
    boolean lists = bytes / ranges.size() <= 2 * RANGE_BYTES;
    String select =
        (lists
                ? "count(*), array_agg(ctid) FILTER (WHERE %s)"
                : "concat_ws(' ', count(*), count(*) FILTER (WHERE %s))")
            .formatted(condition);
    AtomicLong total = new AtomicLong();
    AtomicLong matching = new AtomicLong();
    List<String> places =
        Threads.map(
                "count",
                ranges,
                snapshot.jobs(),
                range -> {
                  String query = rows.query(select, where, range.selector());
                  List<String> words =
                      List.of(
                          text(
                                  snapshot,
                                  rows,
                                  lists
                                      ? LISTING.formatted(MOST_PLACES - matching.get(), query)
                                      : query)
                              .split(" ", -1));
                  total.addAndGet(Long.parseLong(words.get(0)));
                  matching.addAndGet(Long.parseLong(words.get(1)));
                  return words.subList(2, words.size());
                })
            .stream()
            .flatMap(List::stream)
            .toList();
    return new MatchingRows(
        total.get(), matching.get(), places.size() == matching.get() ? places : null);
  }

  /** The one value of a query's one row. */
  private static String text(Snapshot snapshot, RowSet rows, String query) {
    try (QueryRunner.RowStream stream =
        snapshot.open(rows.description(), query, CopyFormat.BINARY, notice -> {})) {
      String text = "";
      for (CopyRows some = stream.next(); some != null; some = stream.next()) {
        if (some.count() > 0) {
          int from = some.start(0) + Short.BYTES + Integer.BYTES;
          text = new String(some.bytes(), from, some.start(1) - from, UTF_8);
        }
      }
      return text;
    }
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
