package dev.waybill.postgresql;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables of the schema {@code _waybill}, which every role of the database shares. */
final class History {
  static final String CANNOT_READ = "cannot read the history of loads";
  static final String CANNOT_WRITE = "cannot write the history of loads";

  /** The first half of an advisory lock's key: "WAYH" in ASCII. */
  private static final int CREATION_MARK = 0x57415948;

  private static final String ACCESS =
      """
      SELECT has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
        AND has_table_privilege(c.oid, 'INSERT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE nspname = '_waybill' AND relname IN ('loads', 'states')""";

  // Whoever loads first owns these tables, so all roles get rights, which policies narrow: a
  // waybill is for its own role, and a state for those who may load its table.
  private static final String DEFINITION =
      """
      CREATE TABLE _waybill.loads (
        load_id text PRIMARY KEY,
        committed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
        loaded_by text NOT NULL DEFAULT current_user,
        waybill text NOT NULL);
      CREATE TABLE _waybill.states (
        schema_name text, table_name text, version bigint NOT NULL, state text NOT NULL,
        PRIMARY KEY (schema_name, table_name));
      ALTER TABLE _waybill.loads ENABLE ROW LEVEL SECURITY;
      ALTER TABLE _waybill.states ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own_role ON _waybill.loads USING (
        loaded_by IN (SELECT rolname::text FROM pg_roles WHERE pg_has_role(oid, 'USAGE')));
      CREATE POLICY may_load ON _waybill.states USING (coalesce(
        (SELECT coalesce(has_any_column_privilege(c.oid, 'INSERT'), has_schema_privilege(n.oid, 'CREATE'))
         FROM pg_namespace n LEFT JOIN pg_class c ON relnamespace = n.oid AND relname = table_name::name
         WHERE nspname = schema_name::name),
        has_database_privilege(current_database(), 'CREATE')));
      GRANT USAGE ON SCHEMA _waybill TO PUBLIC;
      GRANT SELECT, INSERT ON _waybill.loads TO PUBLIC;
      GRANT SELECT, INSERT, UPDATE ON _waybill.states TO PUBLIC""";

  private enum Access {
    MISSING,
    DENIED,
    GRANTED
  }

  private final Map<TableName, Relation> described;

  /**
   * @param described the existing tables of the load, by the names that the engine uses
   */
  History(Map<TableName, Relation> described) {
    this.described = described;
  }

  private static Access access(Session session) throws SQLException {
    List<Boolean> granted = session.query(ACCESS, row -> row.getBoolean(1));
    if (granted.isEmpty()) {
      return Access.MISSING;
    }
    return granted.contains(false) ? Access.DENIED : Access.GRANTED;
  }

  List<String> waybills(Session session, @Nullable String loadId, int limit) throws SQLException {
    return access(session) == Access.MISSING
        ? List.of()
        : session.texts(
            "SELECT waybill FROM _waybill.loads WHERE %s ORDER BY committed_at DESC LIMIT %s"
                .formatted(loadId == null ? "true" : "load_id = " + Sql.literal(loadId), limit));
  }

  Optional<TableState> state(Session session, TableName table) throws SQLException {
    if (access(session) != Access.GRANTED) {
      return Optional.empty();
    }
    return session
        .query(
            "SELECT version, state FROM _waybill.states WHERE (schema_name, table_name) = (%s)"
                .formatted(key(session, table)),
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

  /** Writes an entry in the session's transaction, and returns whether this user could. */
  boolean record(Session session, HistoryEntry entry) throws SQLException {
    Access access = access(session);
    if ((access == Access.MISSING ? create(session) : access) != Access.GRANTED) {
      if (entry.required()) {
        throw new LoadException(
            ErrorCode.ACCESS_DENIED,
            "this load needs the history in schema _waybill, which this user may not "
                + (access == Access.MISSING
                    ? "create; run any load once as a user with CREATE on the database"
                    : "write; grant USAGE on the schema, and SELECT, INSERT and UPDATE on its tables"));
      }
      return false;
    }
    // Each of these waits for a load that has written the same row and not yet committed.
    if (session.execute(
            "INSERT INTO _waybill.loads (load_id, waybill) VALUES (%s, %s) ON CONFLICT DO NOTHING"
                .formatted(Sql.literal(entry.loadId()), Sql.literal(entry.waybill())))
        == 0) {
      throw entry.conflict();
    }
    for (TableState state : entry.states()) {
      String upsert =
          """
          INSERT INTO _waybill.states AS stored VALUES (%s, %s, %s)
          ON CONFLICT (schema_name, table_name)
          DO UPDATE SET version = excluded.version, state = excluded.state
          WHERE stored.version < excluded.version"""
              .formatted(key(session, state.table()), state.version(), Sql.literal(state.text()));
      if (session.execute(upsert) == 0) {
        throw state.conflict();
      }
    }
    return true;
  }

  /** Of two first loads, the second waits here for the first to commit, and finds its tables. */
  private static Access create(Session session) throws SQLException {
    session.execute(
        "SAVEPOINT waybill_history; SELECT pg_advisory_xact_lock(%s, 0)".formatted(CREATION_MARK));
    try {
      if (access(session) == Access.MISSING) {
        if (!session.isTrue("EXISTS (SELECT FROM pg_namespace WHERE nspname = '_waybill')")) {
          session.execute("CREATE SCHEMA _waybill");
        }
        session.execute(DEFINITION);
      }
      return access(session);
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "42501")) {
        throw e;
      }
      session.execute("ROLLBACK TO waybill_history");
      return Access.DENIED;
    }
  }
}
