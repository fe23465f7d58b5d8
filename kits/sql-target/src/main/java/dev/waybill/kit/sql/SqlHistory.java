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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the history of loads, and refuses the second of two loads that overlap. */
final class SqlHistory implements LoadHistory {
  /** Keeps a statement within every database's limits on parameters and on branches. */
  private static final int STATES_PER_QUERY = 100;

  private record Wanted(TableName table, StateRow place) {}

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
    return states(List.of(table)).get(table);
  }

  @Override
  public Map<TableName, TableState> states(List<TableName> tables) {
    List<List<StateRow>> places = layout.stateRows(tables);
    int mostPlaces = places.stream().mapToInt(List::size).max().orElse(0);
    Map<TableName, TableState> found = new HashMap<>();
    for (int choice = 0; choice < mostPlaces; choice++) {
      Map<String, List<Wanted>> byStore = new LinkedHashMap<>();
      for (int i = 0; i < tables.size(); i++) {
        if (choice < places.get(i).size() && !found.containsKey(tables.get(i))) {
          StateRow place = places.get(i).get(choice);
          byStore
              .computeIfAbsent(place.table(), store -> new ArrayList<>())
              .add(new Wanted(tables.get(i), place));
        }
      }
      for (List<Wanted> all : byStore.values()) {
        for (int first = 0; first < all.size(); first += STATES_PER_QUERY) {
          read(all.subList(first, Math.min(all.size(), first + STATES_PER_QUERY)))
              .forEach(state -> found.putIfAbsent(state.table(), state));
        }
      }
    }
    return found;
  }

  /** Reads from one table of states. The database says whose each is, as it compares the keys. */
  private List<TableState> read(List<Wanted> wanted) {
    StateRow store = wanted.get(0).place();
    StringJoiner whose = new StringJoiner(" ", "CASE ", " END");
    StringJoiner any = new StringJoiner(" OR ");
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      StateRow place = wanted.get(i).place();
      whose.add("WHEN " + isRow(place) + " THEN " + i);
      any.add(isRow(place));
      keys.addAll(place.key().values());
    }
    return layout
        .reader()
        .query(
            "SELECT %s, version, %s FROM %s WHERE (%s) AND version > 0"
                .formatted(whose, store.readText(), store.table(), any),
            row ->
                new TableState(wanted.get(row.getInt(1)).table(), row.getLong(2), row.getString(3)),
            Stream.concat(keys.stream(), keys.stream()).toArray(String[]::new));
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
    if (entry.supersedes() != null && layout.mayDeleteLoads()) {
      session.execute(
          "DELETE FROM %s WHERE %s"
              .formatted(requireNonNull(layout.loads(session)).table(), layout.hasId()),
          entry.supersedes());
    }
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
