package dev.waybill.engine;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.HistoryKeeper;
import dev.waybill.api.target.Target;
import dev.waybill.engine.duckdb.DuckDbFile;
import java.nio.file.Path;
import java.util.List;

/** {@code waybill history}. */
public final class HistoryRun {
  private HistoryRun() {}

  /** The newest waybills of the request's target. */
  public static List<String> run(LoadRequest request, int limit) {
    return Failures.reported(
        request,
        () -> {
          Path file = DuckDbFile.pathOf(request.target());
          if (file != null) {
            DuckDbFile.requireExists(file);
          }
          try (Session session = new Session(request.resources(), false, new Cancellation());
              Target target = Connectors.openTarget(request, false, session)) {
            if (!(target instanceof HistoryKeeper keeper)) {
              throw new LoadException(
                  ErrorCode.INVALID_OPTION,
                  "%s keeps no history; name a database or a lake".formatted(request.target()));
            }
            return newest(keeper, limit);
          }
        });
  }

  /** Passes over entries that are no waybill, as anything may be put into a table. */
  private static List<String> newest(HistoryKeeper keeper, int limit) {
    for (int asked = limit; ; asked = (int) Math.min(Integer.MAX_VALUE, asked * 4L)) {
      List<String> entries = keeper.history(null, asked);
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
