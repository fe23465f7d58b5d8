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
            return keeper.history(null, limit);
          }
        });
  }
}
