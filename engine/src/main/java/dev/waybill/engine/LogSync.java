package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.LogRequest;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.TableState;
import dev.waybill.engine.log.Spools;
import dev.waybill.engine.plan.Planner;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Opens and removes the log that a sync follows. */
public record LogSync(LoadRequest request, OpenTarget target, LoadContext context) {
  private static final int DIGEST_LENGTH = 12;

  LogSource open() {
    LogRequest log =
        new LogRequest(
            name(),
            isNamed(),
            ReadRequest.DEFAULT.withSelect(request.select()).withWhere(request.where()),
            tables -> positions(Planner.states(request, context, tables, target.target())),
            new Spools(context),
            request.has(LoadRequest.Flag.DRY_RUN));
    return Connectors.database(request).openLog(request.ofSource(false), log, context);
  }

  private static Map<SourceName, String> positions(Map<SourceName, TableState> states) {
    Map<SourceName, String> positions = new LinkedHashMap<>();
    states.forEach(
        (table, state) -> {
          LoadState.Sync log = LoadState.parse(state).log();
          if (log != null) {
            positions.put(table, log.mark());
          }
        });
    return positions;
  }

  private boolean isNamed() {
    return requireNonNull(request.repeat().log()).name() != null;
  }

  /** The same for each run of one sync, so that it finds what a copy that was deleted has left. */
  private String name() {
    String given = requireNonNull(request.repeat().log()).name();
    if (given != null) {
      return "waybill_" + given;
    }
    TableSelection selection = request.selection();
    String sync =
        new DigestText("Log")
            .add("source", request.sources().get(0).toString())
            .add("target", request.target().from(Path.of("").toAbsolutePath()).toString())
            .add("tables", DigestText.list(selection.patterns()))
            .add("exclusions", DigestText.list(selection.exclusions()))
            .add("table", request.table())
            .text();
    return "waybill_" + DigestText.digest(sync).replace("-", "").substring(0, DIGEST_LENGTH);
  }

  /**
   * What {@link #drop} has done.
   *
   * @param states those of the tables that are to forget their positions
   */
  public record Dropped(List<String> removed, List<TableState> states) {}

  /** Removes what the sync has made in its source. */
  public Dropped drop() {
    Map<SourceName, TableState> states = states();
    return new Dropped(remove(states), forgotten(states));
  }

  /** The stored states of the sync's tables. */
  public Map<SourceName, TableState> states() {
    Map<SourceName, TableState> states = Map.of();
    try (Source source = Connectors.openSource(request, target, context)) {
      states = Planner.states(request, context, source.tables(), target.target());
    } catch (LoadException e) {
      // With its tables gone, the name still finds what was made for them.
      if (e.code() != ErrorCode.SOURCE_NOT_FOUND) {
        throw e;
      }
    }
    return states;
  }

  /** Removes from the source what was made for the sync's name, or for these states' positions. */
  public List<String> remove(Map<SourceName, TableState> states) {
    return Connectors.database(request)
        .dropLog(
            request.sources().get(0),
            name(),
            isNamed() ? List.of() : positions(states).values(),
            context);
  }

  /** The next states of those tables that have a position, without it. */
  static List<TableState> forgotten(Map<SourceName, TableState> states) {
    return states.values().stream()
        .filter(state -> LoadState.parse(state).log() != null)
        .map(state -> new TableState(state.table(), state.version() + 1, LoadState.EMPTY.toJson()))
        .toList();
  }
}
