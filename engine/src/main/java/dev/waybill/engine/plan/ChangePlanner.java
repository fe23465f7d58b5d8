package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Deletes;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Changes;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.resume.Fingerprints;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Asks a sync's source which of a table's rows have changed since the last one. */
final class ChangePlanner {
  private final String digest;
  private final @Nullable Changes changes;
  private final boolean hasRowsToKeep;
  private long storedRows;
  private @Nullable String whyWhole;

  /**
   * @param last what the last sync left; null if there is nothing to go on from
   * @param stored counts the table's rows that the source is to have; null if there is no table
   */
  ChangePlanner(
      LoadRequest request,
      SourceTable source,
      LoadState.@Nullable Sync last,
      @Nullable LongSupplier stored) {
    digest = Fingerprints.sync(request, source);
    hasRowsToKeep = stored != null && request.mode().isKeyed();
    changes =
        source.changesSince(
            last != null && stored != null && last.request().equals(digest) ? last.mark() : null,
            ReadRequest.DEFAULT.withSelect(request.select()).withWhere(request.where()));
    if (changes == null) {
      whyWhole = "the source cannot tell what has changed";
    } else if (changes.rows() == null || stored == null) {
      whyWhole =
          stored == null
              ? "the table is new"
              : "the last load's %s do not apply".formatted(changes.method());
    } else {
      storedRows = stored.getAsLong();
      if (storedRows + changes.changed() < changes.total()) {
        readWhole("the table lacks rows that have not changed");
      } else if (!hasRowsToKeep && !isIdle(request)) {
        readWhole("its %s show changes".formatted(changes.method()));
      }
    }
  }

  void readWhole(String reason) {
    whyWhole = reason;
  }

  boolean isIdle(LoadRequest request) {
    return whyWhole == null
        && requireNonNull(changes).changed() == 0
        && (storedRows == changes.total() || (hasRowsToKeep && request.deletes() == Deletes.KEEP));
  }

  /** What is known of the source's rows, if only the changed ones are read. */
  @Nullable Changes found() {
    return whyWhole == null ? changes : null;
  }

  String decision() {
    Changes found = found();
    return found == null
        ? "read whole%s, as %s".formatted(hasRowsToKeep ? " and compared" : "", whyWhole)
        : "read by %s: %s of %s"
            .formatted(found.method(), found.changed(), Texts.count(found.total(), "row"));
  }

  LoadState.@Nullable Sync next() {
    return changes == null ? null : new LoadState.Sync(digest, changes.mark());
  }
}
