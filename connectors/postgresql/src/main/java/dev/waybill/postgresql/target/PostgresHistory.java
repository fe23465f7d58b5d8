package dev.waybill.postgresql.target;

import static dev.waybill.postgresql.target.HistoryTables.ANY_STATE;
import static dev.waybill.postgresql.target.HistoryTables.OWN_STATE;
import static dev.waybill.postgresql.target.HistoryTables.ROLE_MARK;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes the {@link HistoryTables}, which every role of the database shares. */
final class PostgresHistory {
  static final String CANNOT_READ = "cannot read the history of loads";
  static final String CANNOT_WRITE = "cannot write the history of loads";

  private record Entry(String author, String waybill) {}

  private final TableCatalog catalog;
  private final Map<TableName, PgTable> described;

  /**
   * @param described the existing tables of the load, by the names that the engine uses
   */
  PostgresHistory(TableCatalog catalog, Map<TableName, PgTable> described) {
    this.catalog = catalog;
    this.described = described;
  }

  /** A look-up by id gives only entries whose author could have made that load. */
  List<String> waybills(PgSession session, @Nullable String loadId, int limit) throws SQLException {
    HistoryTables.Status status = HistoryTables.status(session);
    if (!status.exists()) {
      return List.of();
    }
    List<String> waybills = new ArrayList<>();
    for (Entry entry :
        session.query(
            "SELECT loaded_by, waybill FROM %s WHERE %s ORDER BY committed_at DESC LIMIT %s"
                .formatted(
                    status.readsAll() ? "_waybill.loads" : status.visible("loads"),
                    loadId == null
                        ? "true"
                        : "load_id IN (%s)".formatted(String.join(", ", keys(loadId))),
                    limit),
            row -> new Entry(row.getString(1), row.getString(2)))) {
      if (loadId == null || isCredible(session, entry)) {
        waybills.add(entry.waybill());
      }
    }
    return waybills;
  }

  private boolean isCredible(PgSession session, Entry entry) throws SQLException {
    String author = Sql.literal(entry.author());
    if (session.isTrue("current_user::text = " + author + " COLLATE \"C\"")) {
      return true;
    }
    List<PgTable> tables = new ArrayList<>();
    for (String name : tableNames(session, entry.waybill())) {
      PgTable table = catalog.find(session, TableName.parse(name));
      if (table != null) {
        tables.add(table);
      }
    }
    return !tables.isEmpty() && mayInsert(session, author, "bool_and", tables);
  }

  /** None if the text is no waybill. */
  private static List<String> tableNames(PgSession session, String waybill) throws SQLException {
    session.execute("SAVEPOINT waybill_entry");
    try {
      return session.texts(
          "SELECT t ->> 'name' FROM json_array_elements(%s::json -> 'tables') t WHERE t ->> 'name' <> ''"
              .formatted(Sql.literal(waybill)));
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "22")) {
        throw e;
      }
      session.execute("ROLLBACK TO waybill_entry");
      return List.of();
    }
  }

  /**
   * Whether a role may insert into tables. One that is gone may have had the rights.
   *
   * @param quantifier {@code bool_and} for all of them, or {@code bool_or} for any
   */
  private static boolean mayInsert(
      PgSession session, String role, String quantifier, Collection<PgTable> tables)
      throws SQLException {
    return session.isTrue(
        """
        coalesce((SELECT (SELECT %s(has_any_column_privilege(r.oid, t, 'INSERT')) IS TRUE
            FROM unnest('{%s}'::oid[]) t)
          FROM pg_roles r WHERE rolname = %s), true)"""
            .formatted(
                quantifier,
                tables.stream().map(table -> "" + table.oid()).collect(joining(",")),
                role));
  }

  /** The id itself, and the key that only the present role may take. */
  private static List<String> keys(String loadId) {
    String id = Sql.literal(loadId);
    return List.of(
        id, "%s || %s || current_user::text COLLATE \"default\"".formatted(id, ROLE_MARK));
  }

  Optional<TableState> state(PgSession session, TableName table) throws SQLException {
    HistoryTables.Status status = HistoryTables.status(session);
    if (!status.writable()) {
      return Optional.empty();
    }
    return session
        .query(
            "SELECT version, regexp_replace(state, %s, '{') FROM %s WHERE (schema_name, table_name) = (%s) AND version > 0"
                .formatted(ANY_STATE, status.visible("states"), key(session, table)),
            row -> new TableState(table, row.getLong(1), row.getString(2)))
        .stream()
        .findFirst();
  }

  /** The schema and name that a table has, or will have. */
  private String key(PgSession session, TableName table) throws SQLException {
    PgTable existing = described.get(table);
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
      PgSession session, HistoryEntry entry, List<TableName> created, Publications publications)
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
      // The state of a dropped table was hidden while the load was planned. Version 0 is none.
      session.execute(
          "UPDATE _waybill.visible_states SET version = 0, state = '' WHERE (schema_name, table_name) IN (%s)"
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
      storeState(session, state, status);
    }
    return true;
  }

  /** Each insert waits for a load that has written the same key and not yet committed. */
  private void addWaybill(PgSession session, HistoryEntry entry, HistoryTables.Status status)
      throws SQLException {
    for (String key : keys(entry.loadId())) {
      if (session.execute(
              "INSERT INTO %s (load_id, waybill) VALUES (%s, %s) ON CONFLICT DO NOTHING"
                  .formatted(status.inlet("loads"), key, Sql.literal(entry.waybill())))
          > 0) {
        return;
      }
      List<String> other =
          status.guarded()
              ? session.texts(
                  "SELECT nullif(_waybill.holder(%s), current_user::text COLLATE \"default\")"
                      .formatted(key))
              : List.of();
      if (other.isEmpty()) {
        break;
      }
      if (mayInsert(session, Sql.literal(other.get(0)), "bool_or", described.values())) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "role %s has used the load id %s, perhaps for this very load, so nothing was loaded; run it as that role, or give another --load-id"
                .formatted(Texts.quote(other.get(0)), Texts.quote(entry.loadId())));
      }
    }
    throw entry.conflict();
  }

  /** The JSON gains a first member, which names the role that started the state. */
  private void storeState(PgSession session, TableState state, HistoryTables.Status status)
      throws SQLException {
    String members = Sql.literal(state.text().substring(1));
    String key = key(session, state.table());
    String row = "(schema_name, table_name) = (" + key + ")";
    if (session.execute(
                "UPDATE %s SET version = %s, state = coalesce(substring(state FROM %s), %s) || %s WHERE %s AND version < %2$s"
                    .formatted(
                        status.visible("states"),
                        state.version(),
                        ANY_STATE,
                        OWN_STATE,
                        members,
                        row))
            > 0
        || session.execute(
                "INSERT INTO %s VALUES (%s, %s, %s || %s) ON CONFLICT DO NOTHING"
                    .formatted(status.inlet("states"), key, state.version(), OWN_STATE, members))
            > 0) {
      return;
    }
    if (session.isTrue(
        "EXISTS (SELECT FROM %s WHERE %s)".formatted(status.visible("states"), row))) {
      throw state.conflict();
    }
    throw new LoadException(
        ErrorCode.ACCESS_DENIED,
        "another role has started the cursor of table %s, which holds values that this user may not read; grant this user SELECT on the table"
            .formatted(Texts.quote(state.table().toString())));
  }
}
