package dev.waybill;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Texts;
import dev.waybill.engine.repeat.Cursor;
import dev.waybill.engine.repeat.CursorWindow;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.LoadRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code waybill state}: shows or changes what a target's tables remember of earlier loads. A
 * change is committed and listed in the history as a load is, and needs a {@link #table}.
 *
 * <pre>{@code
 * State.of("shop.duckdb").table("orders").setCursor("2026-03-01");
 * }</pre>
 */
public final class State {
  private final String target;
  private @Nullable String table;
  private @Nullable String cursorName;

  private State(String target) {
    this.target = target;
  }

  public static State of(String target) {
    return new State(target);
  }

  /** Names a table as {@code [SCHEMA.]NAME}. */
  public State table(String name) {
    table = name;
    return this;
  }

  /** Names the one cursor to set or reset, of a table that has several. */
  public State cursorName(String name) {
    cursorName = name;
    return this;
  }

  /** The table's memory, or that of each table which has any. Writes nothing. */
  public List<TableMemory> show() {
    return StateRun.show(request(), table);
  }

  /**
   * Has the next load read from a value on. An append then leaves out the rows that the table has.
   * If the table has no cursor, the next load's is set.
   */
  public TableMemory setCursor(String value) {
    return change(
        "the cursor is set to " + Texts.quote(value),
        (stored, duckDb) -> {
          LoadState state = stored.get();
          String name = chosenCursor(state);
          Cursor cursor = state.cursors().getOrDefault(name, Cursor.BLANK);
          return state
              .with(name, CursorWindow.setByHand(cursor, value, duckDb))
              .with(keepingDrained(state));
        });
  }

  private static LoadState.Rows keepingDrained(LoadState state) {
    return state.rows() == LoadState.Rows.DRAINED ? state.rows() : LoadState.Rows.UNKNOWN;
  }

  /**
   * Forgets all, or the named cursor, so that the next load reads its whole source. No row is
   * removed.
   */
  public TableMemory reset() {
    return change(
        cursorName == null
            ? "the table's state is reset"
            : "the cursor %s is reset".formatted(cursorName),
        (stored, duckDb) -> {
          if (cursorName == null) {
            return LoadState.EMPTY;
          }
          LoadState state = stored.get();
          Cursor cursor = state.cursors().get(cursorName);
          if (cursor == null) {
            throw severalCursors(state);
          }
          return state.with(cursorName, cursor.movedTo(null)).with(keepingDrained(state));
        });
  }

  /**
   * Declares that the table's rows are taken out on purpose, so that loads go on when it is empty.
   */
  public TableMemory drained() {
    return change(
        "the table is drained on purpose",
        (stored, duckDb) -> stored.get().with(LoadState.Rows.DRAINED));
  }

  private String chosenCursor(LoadState state) {
    if (cursorName == null && state.cursors().size() > 1) {
      throw severalCursors(state);
    }
    return cursorName != null
        ? cursorName
        : state.cursors().keySet().stream().findFirst().orElse(Cursor.UNCLAIMED);
  }

  private LoadException severalCursors(LoadState state) {
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "table %s has %s; name one of them with --cursor-name"
            .formatted(
                table,
                state.cursors().isEmpty()
                    ? "no cursor"
                    : "the cursors " + String.join(", ", state.cursors().keySet())));
  }

  private TableMemory change(String decision, StateRun.Change change) {
    if (table == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION, "a state is changed for one table; name it with --table");
    }
    return StateRun.change(request(), table, decision, change);
  }

  private LoadRequest request() {
    return Load.from(target).to(target).request(Mode.APPEND);
  }
}
