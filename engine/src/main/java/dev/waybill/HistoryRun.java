package dev.waybill;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.engine.history.StoredWaybill;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.RunFailures;
import java.util.List;
import java.util.function.BiFunction;

/** {@code waybill history}. */
final class HistoryRun {
  private HistoryRun() {}

  /** The newest waybills of the request's target. */
  static List<String> run(LoadRequest request, int limit) {
    return with(
        request, false, (target, context) -> newest(requireNonNull(target.history()), limit));
  }

  /** Opens the request's target, which must be there and keep a history. */
  static <T> T with(
      LoadRequest request, boolean writable, BiFunction<OpenTarget, LoadContext, T> work) {
    return RunFailures.reported(
        request,
        () -> {
          try (LoadScope scope = new LoadScope(request.resources(), false, new Cancellation());
              OpenTarget target = Connectors.openTarget(request, writable, scope.context())) {
            if (target.history() == null) {
              throw new LoadException(
                  ErrorCode.INVALID_OPTION,
                  "%s keeps no history; name a database or a lake".formatted(request.target()));
            }
            target.target().requireExists();
            return work.apply(target, scope.context());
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
