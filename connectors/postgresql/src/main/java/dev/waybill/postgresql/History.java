package dev.waybill.postgresql;

import static dev.waybill.postgresql.HistoryTables.ANY_STATE;
import static dev.waybill.postgresql.HistoryTables.OWN_STATE;
import static dev.waybill.postgresql.HistoryTables.ROLE_MARK;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes the {@link HistoryTables}, which every role of the database shares. */
final class History {
  static final String CANNOT_READ = "cannot read the history of loads";
  static final String CANNOT_WRITE = "cannot write the history of loads";

  /**
   * Whether an entry's author can act as the present role, so that the entry is as good as ours.
   */
  private static final String TRUSTED =
      "loaded_by IN (SELECT rolname::text FROM pg_roles WHERE pg_has_role(oid, current_user, 'USAGE'))";

  private final Map<TableName, Relation> described;

  /**
   * @param described the existing tables of the load, by the names that the engine uses
   */
  History(Map<TableName, Relation> described) {
    this.described = described;
  }

  List<String> waybills(Session session, @Nullable String loadId, int limit) throws SQLException {
    // Under the first release's rules, any role could store any text.
    String wanted =
        loadId == null
            ? "waybill LIKE '{%}'"
            : "load_id IN (%s) AND %s".formatted(String.join(", ", keys(loadId)), TRUSTED);
    return !HistoryTables.status(session).exists()
        ? List.of()
        : session.texts(
            "SELECT waybill FROM _waybill.loads WHERE %s ORDER BY committed_at DESC LIMIT %s"
                .formatted(wanted, limit));
  }

  /** The id itself, and the key that only the present role may take. */
  private static List<String> keys(String loadId) {
    String id = Sql.literal(loadId);
    return List.of(
        id, "%s || %s || current_user::text COLLATE \"default\"".formatted(id, ROLE_MARK));
  }

  Optional<TableState> state(Session session, TableName table) throws SQLException {
    if (!HistoryTables.status(session).writable()) {
      return Optional.empty();
    }
    return session
        .query(
            "SELECT version, regexp_replace(state, %s, '{') FROM _waybill.states WHERE (schema_name, table_name) = (%s)"
                .formatted(ANY_STATE, key(session, table)),
            row -> new TableState(table, row.getLong(1), row.getString(2)))
        .stream()
        .findFirst();
  }

  /** The schema and name that a table has, or will have. */
  private String key(Session session, TableName table) throws SQLException {
    Relation existing = described.get(table);
    if (existing != null) {
      return Sql.literal(existing.schema()) + ", " + Sql.literal(existing.name());
    }
    String schema = table.schema();
    return (schema == null
            ? "current_schema()::text COLLATE \"default\""
            : Sql.literal(requireNonNullElse(TableCatalog.findSchema(session, schema), schema)))
        + ", "
        + Sql.literal(table.name());
  }

  /**
   * Writes an entry in the session's transaction, and returns whether this user could.
   *
   * @param created the tables that the load has made, with their schemas
   */
  boolean record(
      Session session, HistoryEntry entry, List<TableName> created, Publications publications)
      throws SQLException {
    HistoryTables.Status status = HistoryTables.prepare(session, publications);
    if (!status.writable()) {
      if (entry.required()) {
        throw HistoryTables.unavailable(status, publications);
      }
      return false;
    }
    addWaybill(session, entry, status);
    if (status.guarded() && !created.isEmpty()) {
      // The state of a dropped table was hidden while the load was planned.
      session.execute(
          "DELETE FROM _waybill.states WHERE (schema_name, table_name) IN (%s)"
              .formatted(
                  created.stream()
                      .map(
                          table ->
                              Sql.literal(String.valueOf(table.schema()))
                                  + ", "
                                  + Sql.literal(table.name()))
                      .collect(joining("), (", "VALUES (", ")"))));
    }
    for (TableState state : entry.states()) {
      storeState(session, state);
    }
    return true;
  }

  /** Each insert waits for a load that has written the same key and not yet committed. */
  private void addWaybill(Session session, HistoryEntry entry, HistoryTables.Status status)
      throws SQLException {
    for (String key : keys(entry.loadId())) {
      if (session.execute(
              "INSERT INTO _waybill.loads (load_id, waybill) VALUES (%s, %s) ON CONFLICT DO NOTHING"
                  .formatted(key, Sql.literal(entry.waybill())))
          > 0) {
        return;
      }
      if (!status.guarded() || mayHaveLoaded(session, "_waybill.holder(" + key + ")")) {
        break;
      }
    }
    throw entry.conflict();
  }

  /** Whether a role's entry could be of this very load. A role that is gone may have had rights. */
  private boolean mayHaveLoaded(Session session, String role) throws SQLException {
    return session.isTrue(
        """
        coalesce((SELECT rolname = current_user OR EXISTS (
            SELECT FROM unnest('{%s}'::oid[]) AS t WHERE has_any_column_privilege(r.oid, t, 'INSERT'))
          FROM pg_roles r WHERE rolname = (SELECT %s)), true)"""
            .formatted(
                described.values().stream().map(table -> "" + table.oid()).collect(joining(",")),
                role));
  }

  /** The JSON gains a first member, which names the role that started the state. */
  private void storeState(Session session, TableState state) throws SQLException {
    String members = Sql.literal(state.text().substring(1));
    String upsert =
        """
        INSERT INTO _waybill.states AS stored VALUES (%s, %s, %s || %s)
        ON CONFLICT (schema_name, table_name)
        DO UPDATE SET version = excluded.version, state =
          coalesce(substring(stored.state FROM %s), %3$s) || substr(excluded.state, length(%3$s) + 1)
        WHERE stored.version < excluded.version"""
            .formatted(key(session, state.table()), state.version(), OWN_STATE, members, ANY_STATE);
    try {
      if (session.execute(upsert) == 0) {
        throw state.conflict();
      }
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "42501") || !ServerErrors.meansBadData(e)) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.ACCESS_DENIED,
          "another role has started the cursor of table %s, which holds values that this user may not read; grant this user SELECT on the table"
              .formatted(Texts.quote(state.table().toString())),
          e);
    }
  }
}
