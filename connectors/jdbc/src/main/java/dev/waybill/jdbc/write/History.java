package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables {@code _waybill_loads} and {@code _waybill_states}.
 *
 * <p>A state holds values of its table's rows, so it is kept in that table's schema, whose readers
 * may read the table too. One that is still in the connection's schema moves when it next changes.
 *
 * <p>Where a new table is published by a rename, its load's entry cannot be in that same commit. It
 * is committed before, and awaits a witness: an empty table that the same rename brings into being.
 * The states need none, as those of a missing table are ignored.
 */
final class History {
  private static final TableName LOADS = new TableName(null, "_waybill_loads");
  private static final TableName STATES = new TableName(null, "_waybill_states");

  private final RepeatingDialect dialect;
  private boolean exists;

  History(RepeatingDialect dialect) {
    this.dialect = dialect;
  }

  private boolean exists(JdbcSession session) throws SQLException {
    exists = exists || (isThere(session, LOADS) && isThere(session, STATES));
    return exists;
  }

  private boolean isThere(JdbcSession session, TableName table) throws SQLException {
    return !dialect.describe(session, table).isEmpty();
  }

  List<String> waybills(JdbcSession session, @Nullable String loadId, int limit)
      throws SQLException {
    if (!exists(session)) {
      return List.of();
    }
    StringJoiner committed = new StringJoiner(" OR ", "(", ")").add("witness IS NULL");
    for (String witness : awaited(session)) {
      if (isThere(session, new TableName(null, witness))) {
        committed.add("witness = " + dialect.database().literal(witness));
      }
    }
    return session.query(
        "SELECT waybill FROM _waybill_loads WHERE %s%s ORDER BY number DESC LIMIT %s"
            .formatted(committed, loadId == null ? "" : " AND load_id = ?", limit),
        row -> row.getString(1),
        Stream.ofNullable(loadId).toArray(String[]::new));
  }

  private static List<String> awaited(JdbcSession session) throws SQLException {
    return session.query(
        "SELECT witness FROM _waybill_loads WHERE witness IS NOT NULL", row -> row.getString(1));
  }

  private TableName statesOf(TableName table) {
    return new TableName(dialect.otherSchema(table), STATES.name());
  }

  @Nullable TableState state(JdbcSession session, TableName table) throws SQLException {
    for (TableName states : Stream.of(statesOf(table), STATES).distinct().toList()) {
      List<TableState> found =
          isThere(session, states)
              ? session.query(
                  "SELECT version, state FROM %s WHERE table_name = ?"
                      .formatted(dialect.database().quote(states)),
                  row -> new TableState(table, row.getLong(1), row.getString(2)),
                  dialect.identity(table))
              : List.of();
      if (!found.isEmpty()) {
        return found.get(0);
      }
    }
    return null;
  }

  /** Creates the tables that other schemas need for an entry's states. */
  void createStates(JdbcSession ddl, HistoryEntry entry) throws SQLException {
    for (TableName states :
        entry.states().stream().map(state -> statesOf(state.table())).distinct().toList()) {
      if (!states.equals(STATES) && !isThere(ddl, states)) {
        ddl.execute(dialect.createStates(states));
      }
    }
  }

  /** Creates the tables, if they are missing and this user may. */
  void create(JdbcSession session) throws SQLException {
    try {
      if (!exists(session)) {
        session.execute(List.of(dialect.createLoads(), dialect.createStates(STATES)));
      }
    } catch (SQLException e) {
      if (dialect.database().classify(e) != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
    }
  }

  /**
   * Decides each entry that awaits a witness, and keeps other loads from adding one until the
   * session ends. So those that it finds are of dead loads, or of its own.
   */
  void settle(JdbcSession ddl) throws SQLException {
    dialect.lock(ddl, "history " + dialect.identity(STATES));
    for (String witness : awaited(ddl)) {
      TableName table = new TableName(null, witness);
      if (isThere(ddl, table)) {
        ddl.update("UPDATE _waybill_loads SET witness = NULL WHERE witness = ?", witness);
        ddl.execute("DROP TABLE " + dialect.database().quote(table));
      } else {
        ddl.update("DELETE FROM _waybill_loads WHERE witness = ?", witness);
      }
    }
  }

  /** Adds an entry to the session's transaction. */
  void record(JdbcSession session, HistoryEntry entry, @Nullable String witness)
      throws SQLException {
    try {
      if (!inserts(
          session,
          "INSERT INTO _waybill_loads (load_id, waybill, witness) VALUES (?, ?, nullif(?, ''))",
          entry.loadId(),
          entry.waybill(),
          requireNonNullElse(witness, ""))) {
        throw entry.conflict();
      }
      for (TableState state : entry.states()) {
        if (!stores(session, state)) {
          throw state.conflict();
        }
      }
    } catch (SQLException e) {
      if (entry.required() || dialect.database().classify(e) != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
    }
  }

  private boolean stores(JdbcSession session, TableState state) throws SQLException {
    String table = dialect.identity(state.table());
    TableName states = statesOf(state.table());
    String quoted = dialect.database().quote(states);
    boolean isFirst = state.version() == 1;
    if (!states.equals(STATES) && has(session, STATES, table)) {
      session.update("DELETE FROM _waybill_states WHERE table_name = ?", table);
      isFirst = isFirst || !has(session, states, table);
    }
    return isFirst
        ? inserts(
            session,
            "INSERT INTO %s VALUES (?, %s, ?)".formatted(quoted, state.version()),
            table,
            state.text())
        : session.update(
                "UPDATE %1$s SET version = %2$s, state = ? WHERE table_name = ? AND version < %2$s"
                    .formatted(quoted, state.version()),
                state.text(),
                table)
            == 1;
  }

  private boolean has(JdbcSession session, TableName states, String table) throws SQLException {
    return session.number(
            "SELECT count(*) FROM %s WHERE table_name = ?"
                .formatted(dialect.database().quote(states)),
            table)
        > 0;
  }

  /** Returns false if the key is taken. */
  private boolean inserts(JdbcSession session, String sql, String... parameters)
      throws SQLException {
    try {
      return session.update(sql, parameters) == 1;
    } catch (SQLException e) {
      if (dialect.database().classify(e) != ErrorCode.CONSTRAINT_VIOLATED) {
        throw e;
      }
      return false;
    }
  }

  /** Whether an entry can be written; refuses a required one that cannot. */
  boolean takes(JdbcSession session, HistoryEntry entry) throws SQLException {
    if (!exists(session) && entry.required()) {
      throw new LoadException(
          ErrorCode.ACCESS_DENIED,
          "this load needs the tables _waybill_loads and _waybill_states, which this user may not create or see; grant it CREATE, SELECT, INSERT, UPDATE and DELETE on the database. A grant on those tables alone would let it alter the loads of tables that it may not write");
    }
    return exists;
  }
}
