package dev.waybill;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.target.TableState;
import dev.waybill.engine.LoadRun;
import dev.waybill.engine.LogSync;
import dev.waybill.engine.SchemaCopy;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.stage.ProgressListener;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Ends a migration that follows a log. */
record CutOver(
    LoadSettings settings, @Nullable ProgressListener listener, Cancellation cancellation) {

  /** Catches up, commits what has waited for the last row, and frees the source's log. */
  Waybill run() {
    LoadRequest last = settings.request(settings.mode());
    if (last.has(LoadRequest.Flag.DRY_RUN)) {
      return LoadRun.run(last, listener, cancellation);
    }
    settings.flags.remove(LoadRequest.Flag.CUT_OVER);
    LoadRequest catchingUp = settings.request(settings.mode());
    settings.flags.add(LoadRequest.Flag.CUT_OVER);
    // The commit forgets the positions, which name what was made in the source.
    Map<SourceName, TableState> states = StateRun.withLog(last, LogSync::states);
    if (states.values().stream().allMatch(state -> LoadState.parse(state).log() == null)) {
      throw SchemaCopy.nothingToCutOver(last);
    }
    LoadRun.run(catchingUp, listener, cancellation);
    Waybill waybill = LoadRun.run(last, listener, cancellation);
    try {
      StateRun.withLog(last, log -> log.remove(states));
    } catch (LoadException e) {
      throw e.withRemedy(
          "the cut-over itself is committed, so only free the source's log, with --drop-log");
    }
    return waybill;
  }
}
