package dev.waybill.ducklake.metadata;

import static dev.waybill.api.Texts.quote;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.files.table.SnapshotChoice;
import dev.waybill.sql.DuckDb;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a lake's snapshots, and finds the one that {@code --at} means. */
public final class Snapshots {
  /** A snapshot as the catalog describes it. */
  public record Entry(
      long id, Instant time, String changes, @Nullable String author, @Nullable String message) {}

  private Snapshots() {}

  public static List<Entry> list(CatalogTransaction catalog) {
    return catalog.query(
        row ->
            new Entry(
                row.getLong(1),
                instant(row.getString(2)),
                requireNonNullElse(row.getString(3), ""),
                row.getString(4),
                row.getString(5)),
        "SELECT snapshot_id, CAST(snapshot_time AS VARCHAR), changes_made, author, commit_message FROM ducklake_snapshot LEFT JOIN ducklake_snapshot_changes USING (snapshot_id) ORDER BY snapshot_id");
  }

  public static Instant instant(String text) {
    return OffsetDateTime.parse(text.replace(' ', 'T').replaceFirst("(?<=[+-]\\d\\d)$", ":00"))
        .toInstant();
  }

  /** The time of the snapshot after one: the present, unless another writer's clock is ahead. */
  public static Instant after(Instant previous) {
    return Collections.max(List.of(Instant.now(), previous.plus(1, ChronoUnit.MICROS)));
  }

  /** A time as every catalog reads it. */
  public static String text(Instant time) {
    return time.truncatedTo(ChronoUnit.MICROS).toString().replace('T', ' ').replace("Z", "+00");
  }

  public static long find(
      String at, CatalogTransaction catalog, CatalogAddress address, LoadContext context) {
    List<Entry> all = list(catalog);
    SnapshotChoice wanted = SnapshotChoice.parse(at, DuckDb.of(context));
    return all.stream()
        .filter(
            snapshot ->
                wanted instanceof SnapshotChoice.Timed timed
                    ? !snapshot.time().isAfter(timed.time())
                    : wanted.equals(new SnapshotChoice.Numbered(snapshot.id())))
        .mapToLong(Entry::id)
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

  /** The snapshot of a number, which need not exist, or the first that is not before a time. */
  public static long findFirst(String from, CatalogTransaction catalog, LoadContext context) {
    SnapshotChoice wanted = SnapshotChoice.parse(from, DuckDb.of(context));
    if (wanted instanceof SnapshotChoice.Timed timed) {
      return list(catalog).stream()
              .filter(snapshot -> snapshot.time().isBefore(timed.time()))
              .mapToLong(Entry::id)
              .max()
              .orElse(-1)
          + 1;
    }
    return ((SnapshotChoice.Numbered) wanted).number();
  }
}
