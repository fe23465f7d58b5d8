package dev.waybill.ducklake;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.engine.duckdb.DuckDbSql.literal;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.engine.Session;
import dev.waybill.engine.duckdb.DuckDb;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;

/** Lists a lake's snapshots, and finds the one that {@code --at} means. */
final class Snapshots {
  private Snapshots() {}

  static List<Lake.Snapshot> list(Catalog catalog) {
    return catalog.query(
        row ->
            new Lake.Snapshot(
                row.getLong(1),
                instant(row.getString(2)),
                requireNonNullElse(row.getString(3), ""),
                row.getString(4),
                row.getString(5)),
        "SELECT snapshot_id, CAST(snapshot_time AS VARCHAR), changes_made, author, commit_message FROM ducklake_snapshot LEFT JOIN ducklake_snapshot_changes USING (snapshot_id) ORDER BY snapshot_id");
  }

  private static Instant instant(String text) {
    return OffsetDateTime.parse(text.replace(' ', 'T').replaceFirst("(?<=[+-]\\d\\d)$", ":00"))
        .toInstant();
  }

  /** The present, as every catalog reads it. */
  static String now() {
    return Instant.now()
        .truncatedTo(ChronoUnit.MICROS)
        .toString()
        .replace('T', ' ')
        .replace("Z", "+00");
  }

  static long find(String at, Catalog catalog, CatalogAddress address, Session session) {
    List<Lake.Snapshot> all = list(catalog);
    Predicate<Lake.Snapshot> fits;
    if (at.matches("\\d{1,18}")) {
      fits = snapshot -> snapshot.id() == Long.parseLong(at);
    } else {
      Instant time = time(at, session.duckDb());
      fits = snapshot -> !snapshot.time().isAfter(time);
    }
    return all.stream()
        .filter(fits)
        .mapToLong(Lake.Snapshot::id)
        .max()
        .orElseThrow(
            () ->
                new LoadException(
                    ErrorCode.SOURCE_NOT_FOUND,
                    "%s has no snapshot at %s (the oldest is %s, of %s, and the latest %s); list them with waybill lake snapshots"
                        .formatted(
                            address,
                            quote(at),
                            all.get(0).id(),
                            all.get(0).time(),
                            all.get(all.size() - 1).id())));
  }

  private static Instant time(String at, DuckDb duckDb) {
    List<Long> micros =
        duckDb.query(
            "SELECT epoch_us(t) FROM (SELECT TRY(CAST(%s AS TIMESTAMPTZ)) AS t) WHERE isfinite(t)"
                .formatted(literal(at)),
            row -> row.getLong(1));
    if (micros.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--at %s is neither a snapshot's number nor a time; write one such as 12 or '2031-05-06 18:00:00'"
              .formatted(quote(at)));
    }
    return Instant.EPOCH.plus(micros.get(0), ChronoUnit.MICROS);
  }
}
