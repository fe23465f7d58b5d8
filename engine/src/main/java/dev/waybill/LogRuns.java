package dev.waybill;

import dev.waybill.api.Waybill;
import dev.waybill.engine.request.LogOptions;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The runs of one {@code --log --follow}, which are too many for the history to list. */
final class LogRuns {
  /** While nothing changes, the position is committed this often. */
  private static final Duration HEARTBEAT = Duration.ofMinutes(5);

  /** The history keeps the last commit, one for each such span, and those that were unusual. */
  private static final Duration LISTED = Duration.ofHours(1);

  private final @Nullable String name;
  private @Nullable Waybill last;
  private @Nullable Waybill listed;

  LogRuns(@Nullable String name) {
    this.name = name;
  }

  LogOptions next() {
    return last == null
        ? new LogOptions(name, false, null)
        : new LogOptions(
            name,
            Instant.now().isBefore(last.started().plus(HEARTBEAT)),
            last.equals(listed) ? null : last.loadId());
  }

  boolean hasCommitted() {
    return last != null;
  }

  void note(Waybill commit) {
    last = commit;
    if (listed == null
        || commit.started().isAfter(listed.started().plus(LISTED))
        || commit.schema() != null
        || commit.tables().stream()
            .anyMatch(table -> table.rowsRejected() > 0 || !table.statements().isEmpty())) {
      listed = commit;
    }
  }
}
