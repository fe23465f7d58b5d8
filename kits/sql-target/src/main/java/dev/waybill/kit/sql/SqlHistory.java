package dev.waybill.kit.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableState;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.HistoryLayout.Loads;
import dev.waybill.kit.sql.dialect.HistoryLayout.StateRow;
import dev.waybill.kit.sql.dialect.SqlSession;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the history of loads, and refuses the second of two loads that overlap. */
final class SqlHistory implements LoadHistory {
  private record StoredEntry(String waybill, @Nullable String author) {}

  private final HistoryLayout layout;

  SqlHistory(HistoryLayout layout) {
    this.layout = layout;
  }

  @Override
  public void requireWritable() {
    layout.requireWritable();
  }

  @Override
  public boolean isShared() {
    return layout.isShared();
  }

  @Override
  public List<String> waybills(@Nullable String loadId, int limit) {
    SqlSession session = layout.reader();
    Loads loads = layout.loads(session);
    if (loads == null) {
      return List.of();
    }
    String sql =
        "SELECT waybill, %s FROM %s WHERE (%s)%s ORDER BY %s DESC"
            .formatted(
                loads.author(),
                loads.table(),
                loads.visible(),
                loadId == null ? "" : " AND " + layout.hasId(),
                loads.order());
    return session
        .first(
            limit,
            sql,
            row -> new StoredEntry(row.getString(1), row.getString(2)),
            Stream.ofNullable(loadId).toArray(String[]::new))
        .stream()
        .filter(entry -> loadId == null || layout.trusts(entry.author(), entry.waybill()))
        .map(StoredEntry::waybill)
        .toList();
  }

  @Override
  public @Nullable TableState state(TableName table) {
    SqlSession session = layout.reader();
    for (StateRow place : layout.stateRows(table)) {
      List<TableState> found =
          session.query(
              "SELECT version, %s FROM %s WHERE %s AND version > 0"
                  .formatted(place.readText(), place.table(), isRow(place)),
              row -> new TableState(table, row.getLong(1), row.getString(2)),
              key(place));
      if (!found.isEmpty()) {
        return found.get(0);
      }
    }
    return null;
  }

  /** Adds an entry to the load's transaction. */
  void record(HistoryEntry entry) {
    SqlSession session = layout.writer();
    if (!layout.prepare(session, entry)) {
      return;
    }
    if (isStored(session, entry) || !layout.addLoad(session, entry)) {
      throw entry.conflict();
    }
    entry.states().forEach(state -> store(session, state));
  }

  private boolean isStored(SqlSession session, HistoryEntry entry) {
    return !layout.hasUniqueIds()
        && session.count(
                requireNonNull(layout.loads(session)).table() + " WHERE " + layout.hasId(),
                entry.loadId())
            > 0;
  }

  private void store(SqlSession session, TableState state) {
    List<StateRow> places = layout.stateRows(state.table());
    StateRow home = places.get(0);
    for (StateRow former : places.subList(1, places.size())) {
      if (hasOlderState(session, former, state)) {
        session.execute(
            "DELETE FROM %s WHERE %s".formatted(former.table(), isRow(former)), key(former));
      }
    }
    if (hasOlderState(session, home, state)) {
      update(session, home, state);
    } else {
      insert(session, home, state);
    }
  }

  /** Whether the row is there. Refuses one that another load has brought to this version. */
  private static boolean hasOlderState(SqlSession session, StateRow place, TableState state) {
    List<Long> versions =
        session.query(
            "SELECT version FROM %s WHERE %s".formatted(place.table(), isRow(place)),
            row -> row.getLong(1),
            key(place));
    if (versions.stream().anyMatch(version -> version >= state.version())) {
      throw state.conflict();
    }
    return !versions.isEmpty();
  }

  /** The condition on the version catches a load that has committed since the row was read. */
  private static void update(SqlSession session, StateRow place, TableState state) {
    String sql =
        "UPDATE %s SET state = %s, version = %s WHERE %s AND version < %3$s"
            .formatted(place.table(), place.updateText(), state.version(), isRow(place));
    if (session.execute(sql, textAndKey(place, state)) == 0) {
      throw state.conflict();
    }
  }

  private void insert(SqlSession session, StateRow place, TableState state) {
    String sql =
        "INSERT INTO %s (state, version, %s) VALUES (%s, %s%s)"
            .formatted(
                place.insertInto(),
                String.join(", ", place.key().keySet()),
                place.insertText(),
                state.version(),
                ", ?".repeat(place.key().size()));
    if (!session.insertIfNew(sql, textAndKey(place, state))) {
      throw layout.stateRefused(session, state);
    }
  }

  private static String isRow(StateRow place) {
    return place.key().keySet().stream().map(column -> column + " = ?").collect(joining(" AND "));
  }

  private static String[] key(StateRow place) {
    return place.key().values().toArray(String[]::new);
  }

  private static String[] textAndKey(StateRow place, TableState state) {
    return Stream.concat(Stream.of(state.text()), Stream.of(key(place))).toArray(String[]::new);
  }
}
