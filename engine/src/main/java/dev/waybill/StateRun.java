package dev.waybill;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.LogSync;
import dev.waybill.engine.history.EarlierLoads;
import dev.waybill.engine.history.StoredWaybill;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.RunFailures;
import dev.waybill.files.source.listing.RestartOnReplace;
import dev.waybill.sql.DuckDb;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code waybill state}. */
final class StateRun {
  /** How far back the history is searched for the names of tables. */
  private static final int MOST_LOADS = 1000;

  /** A new state. The stored one is read only when asked for, as it may be damaged. */
  interface Change {
    LoadState of(Supplier<LoadState> stored, DuckDb duckDb);
  }

  private StateRun() {}

  static List<TableMemory> show(LoadRequest request, @Nullable String table) {
    return HistoryRun.with(
        request,
        false,
        (target, context) -> {
          LoadHistory history = requireNonNull(target.history());
          List<TableName> names =
              table != null
                  ? List.of(find(request, target, table, context))
                  : loadedTables(target, history);
          Map<TableName, TableState> states = history.states(names);
          return names.stream()
              .map(name -> memory(name, parse(states.get(name))))
              .filter(
                  memory ->
                      table != null || !memory.equals(memory(memory.table(), LoadState.EMPTY)))
              .toList();
        });
  }

  private static List<TableName> loadedTables(OpenTarget target, LoadHistory history) {
    List<TableName> named =
        history.waybills(null, MOST_LOADS).stream()
            .flatMap(text -> Stream.ofNullable(StoredWaybill.parse(text)))
            .flatMap(load -> load.tables().stream())
            .distinct()
            .filter(name -> history.state(name) != null)
            .toList();
    return target.target().describeAll(named).values().stream()
        .map(ExistingTable::name)
        .distinct()
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  static TableMemory change(LoadRequest request, String table, String decision, Change change) {
    // Opening a target to write would create one that is not there.
    HistoryRun.with(request, false, (target, context) -> find(request, target, table, context));
    return HistoryRun.with(
        request,
        true,
        (target, context) -> {
          LoadHistory history = requireNonNull(target.history());
          history.requireWritable();
          TableName name = find(request, target, table, context);
          TableState stored = history.state(name);
          LoadState next = change.of(() -> parse(stored), DuckDb.of(context));
          TableState state =
              new TableState(name, stored == null ? 1 : stored.version() + 1, next.toJson());
          commit(request, target, context, List.of(state), decision);
          return memory(name, next);
        });
  }

  /** Removes what a sync with {@code --log} has made in its source, and says what that was. */
  static List<String> dropLog(LoadRequest request) {
    LogSync.Dropped dropped = withLog(request, LogSync::drop);
    if (dropped.states().isEmpty()) {
      return dropped.removed();
    }
    return HistoryRun.with(
        request,
        true,
        (target, context) -> {
          commit(request, target, context, dropped.states(), "its place in the log is dropped");
          String positions = "the position of " + Texts.count(dropped.states().size(), "table");
          return Stream.concat(Stream.of(positions), dropped.removed().stream()).toList();
        });
  }

  /** Opens the target only to read, as opening it to write would create one that is not there. */
  static <T> T withLog(LoadRequest request, Function<LogSync, T> work) {
    return RunFailures.reported(
        request,
        () ->
            RestartOnReplace.run(
                () -> new LoadScope(request.resources(), false, new Cancellation()),
                context -> {
                  try (OpenTarget target = Connectors.openTarget(request, false, context)) {
                    return work.apply(new LogSync(request, target, context));
                  }
                }));
  }

  private static void commit(
      LoadRequest request,
      OpenTarget target,
      LoadContext context,
      List<TableState> states,
      String decision) {
    Waybill waybill =
        new Waybill(
            context.loadId(),
            Waybill.Status.COMMITTED,
            request.target().toString(),
            Mode.APPEND,
            states.stream()
                .map(
                    state ->
                        TableReport.withoutRows(
                            state.table(),
                            "waybill state",
                            false,
                            List.of(),
                            List.of(),
                            List.of(decision),
                            List.of()))
                .toList(),
            null,
            Instant.now(),
            Duration.ZERO,
            null);
    HistoryEntry entry = new EarlierLoads(request, target, context).entry(waybill, states, true);
    try (Transaction transaction = target.target().begin()) {
      transaction.prepare(List.of());
      transaction.commit(entry);
    }
  }

  private static TableName find(
      LoadRequest request, OpenTarget target, String table, LoadContext context) {
    TableName name = target.target().localName(TableName.parse(table));
    ExistingTable found = target.target().describe(name);
    if (found == null) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "%s has no table %s%s; check the name"
              .formatted(
                  request.target(), name, Connectors.tableHint(request.target(), name, context)));
    }
    return found.name();
  }

  private static LoadState parse(@Nullable TableState stored) {
    return stored == null ? LoadState.EMPTY : LoadState.parse(stored);
  }

  private static TableMemory memory(TableName table, LoadState state) {
    List<TableMemory.Position> cursors = new ArrayList<>();
    state
        .cursors()
        .forEach(
            (name, cursor) ->
                cursors.add(
                    new TableMemory.Position(
                        name,
                        cursor.column(),
                        cursor.value(),
                        cursor.notes().unfinished() != null)));
    List<String> bad =
        state.files().entrySet().stream()
            .filter(file -> file.getValue().setAside())
            .map(Map.Entry::getKey)
            .toList();
    return new TableMemory(
        table,
        cursors,
        state.files().size() - bad.size(),
        bad,
        state.sync() != null,
        state.log() != null,
        state.rows() == LoadState.Rows.DRAINED);
  }
}
