package dev.waybill;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.engine.history.StoredWaybill;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.RunFailures;
import java.util.List;

/** {@code waybill history}. */
final class HistoryRun {
  private HistoryRun() {}

  /** The newest waybills of the request's target. */
  static List<String> run(LoadRequest request, int limit) {
    return RunFailures.reported(
        request,
        () -> {
          try (LoadScope scope = new LoadScope(request.resources(), false, new Cancellation());
              OpenTarget target = Connectors.openTarget(request, false, scope.context())) {
            LoadHistory history = target.history();
            if (history == null) {
              throw new LoadException(
                  ErrorCode.INVALID_OPTION,
                  "%s keeps no history; name a database or a lake".formatted(request.target()));
            }
            target.target().requireExists();
            return newest(history, limit);
          }
        });
  }

  /** Passes over entries that are no waybill, as anything may be put into a table. */
  private static List<String> newest(LoadHistory history, int limit) {
    for (int asked = limit; ; asked = (int) Math.min(Integer.MAX_VALUE, asked * 4L)) {
      List<String> entries = history.waybills(null, asked);
      List<String> waybills = entries.stream().filter(HistoryRun::isWaybill).limit(limit).toList();
      if (waybills.size() == limit || entries.size() < asked) {
        return waybills;
      }
    }
  }

  private static boolean isWaybill(String entry) {
    StoredWaybill stored = StoredWaybill.parse(entry);
    return stored != null && !stored.loadId().isEmpty();
  }
}
