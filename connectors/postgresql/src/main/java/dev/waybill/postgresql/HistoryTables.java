package dev.waybill.postgresql;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables of the schema {@code _waybill}, and who may do what with them. Whoever loads first
 * owns them, so all roles get rights, which policies narrow. Their columns and keys must stay as
 * they are, because subscribers may hold copies.
 */
final class HistoryTables {
  static final String SCHEMA = "_waybill";

  /** Stands between a load's id and its role, in the key for an id that a stranger has taken. */
  static final String ROLE_MARK = "chr(31)";

  /** How a state begins that the present role has started. */
  static final String OWN_STATE = "'{\"started_by\":' || to_json(current_user::text)::text || ','";

  /** The same for any role. */
  static final String ANY_STATE = "'^\\{\"started_by\":\"(?:[^\"\\\\]|\\\\.)*\",'";

  /** The first half of an advisory lock's key: "WAYH" in ASCII. */
  private static final int CREATION_MARK = 0x57415948;

  private static final String STATUS =
      """
      SELECT has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
          AND has_table_privilege(c.oid, 'INSERT'),
        EXISTS (SELECT FROM pg_proc WHERE pronamespace = n.oid AND proname = 'holder'),
        pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE nspname = '_waybill' AND relname IN ('loads', 'states')""";

  private static final String TABLES =
      """
      CREATE TABLE _waybill.loads (load_id text PRIMARY KEY, \
      committed_at timestamptz NOT NULL DEFAULT clock_timestamp(), \
      loaded_by text NOT NULL DEFAULT current_user, waybill text NOT NULL); \
      CREATE TABLE _waybill.states (schema_name text, table_name text, version bigint NOT NULL, \
      state text NOT NULL, PRIMARY KEY (schema_name, table_name))""";

  private static final String GRANTS =
      """
      GRANT USAGE ON SCHEMA _waybill TO PUBLIC;
      GRANT SELECT, INSERT ON _waybill.loads TO PUBLIC;
      GRANT SELECT, INSERT, UPDATE ON _waybill.states TO PUBLIC""";

  // A waybill is for its own role, which must be able to load something. A state is for those who
  // may load its table; one who may do nothing else there sees it only if they started it.
  private static final String RULES =
      """
      ALTER TABLE _waybill.loads ENABLE ROW LEVEL SECURITY;
      ALTER TABLE _waybill.states ENABLE ROW LEVEL SECURITY;
      DROP POLICY IF EXISTS own_role ON _waybill.loads;
      DROP POLICY IF EXISTS may_load ON _waybill.states;
      CREATE POLICY own_role ON _waybill.loads
      USING (loaded_by IN (SELECT rolname::text FROM pg_roles WHERE pg_has_role(oid, 'USAGE')))
      WITH CHECK (loaded_by = current_user AND waybill::json IS NOT NULL
        AND split_part(load_id, %1$s, 2) IN ('', current_user)
        AND EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
          WHERE relkind IN ('r', 'p', 'v', 'f') AND nspname !~ '^(pg_|_waybill$)'
            AND has_any_column_privilege(c.oid, 'INSERT')));
      CREATE POLICY may_load ON _waybill.states
      USING (EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = schema_name::name AND relname = table_name::name
          AND has_any_column_privilege(c.oid, 'INSERT')
          AND (has_any_column_privilege(c.oid, 'SELECT') OR has_table_privilege(c.oid, 'DELETE, TRUNCATE')
            OR starts_with(state, %2$s) OR NOT starts_with(state, '{"started_by":'))));
      GRANT DELETE ON _waybill.states TO PUBLIC;
      CREATE FUNCTION _waybill.holder(id text) RETURNS text
        LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
        AS 'SELECT loaded_by FROM _waybill.loads WHERE load_id = id';
      GRANT EXECUTE ON FUNCTION _waybill.holder(text) TO PUBLIC"""
          .formatted(ROLE_MARK, OWN_STATE);

  /**
   * What the present role finds.
   *
   * @param guarded whether the tables have today's rules; the first release made looser ones
   * @param owned whether the role may change those rules
   */
  record Status(boolean exists, boolean writable, boolean guarded, boolean owned) {
    private static final Status MISSING = new Status(false, false, false, false);
  }

  private HistoryTables() {}

  static Status status(Session session) throws SQLException {
    List<Status> each =
        session.query(
            STATUS,
            row -> new Status(true, row.getBoolean(1), row.getBoolean(2), row.getBoolean(3)));
    return each.isEmpty()
        ? Status.MISSING
        : new Status(
            true,
            each.stream().allMatch(Status::writable),
            each.get(0).guarded(),
            each.stream().allMatch(Status::owned));
  }

  /** Creates the tables or tightens their rules, as far as this role may. */
  static Status prepare(Session session, Publications publications) throws SQLException {
    Status status = status(session);
    if (status.exists()
        ? status.guarded() || !status.owned()
        : publications.ofNewTablesIn(SCHEMA) != null) {
      return status;
    }
    session.execute("SAVEPOINT waybill_history");
    try {
      if (status.exists()) {
        tighten(session);
      } else {
        create(session);
      }
    } catch (SQLException e) {
      // Tightening can wait for a load that finds the tables free.
      if (!ServerErrors.is(e, "42501")
          && !(status.exists() && ServerErrors.is(e, "55P03", "40P01"))) {
        throw e;
      }
      session.execute("ROLLBACK TO waybill_history");
    }
    return status(session);
  }

  /** Of two first loads, the second waits here for the first to commit, and finds its tables. */
  private static void create(Session session) throws SQLException {
    session.execute("SELECT pg_advisory_xact_lock(%s, 0)".formatted(CREATION_MARK));
    if (!status(session).exists()) {
      if (!session.isTrue("EXISTS (SELECT FROM pg_namespace WHERE nspname = '_waybill')")) {
        session.execute("CREATE SCHEMA _waybill");
      }
      session.execute(TABLES + "; " + GRANTS);
      guard(session);
    }
  }

  private static void tighten(Session session) throws SQLException {
    session.execute(
        "SET LOCAL lock_timeout = '2s'; LOCK TABLE _waybill.loads, _waybill.states; SET LOCAL lock_timeout TO DEFAULT");
    if (!status(session).guarded()) {
      // Tables without policies were made by hand, as a published database needs.
      if (!session.isTrue(
          "(SELECT relrowsecurity FROM pg_class WHERE oid = '_waybill.loads'::regclass)")) {
        session.execute(GRANTS);
      }
      guard(session);
    }
  }

  private static void guard(Session session) throws SQLException {
    session.execute(RULES);
    // Default privileges may have given these away, and no policy limits them.
    Grants.revoke(session, "UPDATE, DELETE, TRUNCATE, TRIGGER, REFERENCES", "_waybill.loads");
    Grants.revoke(session, "TRUNCATE, TRIGGER, REFERENCES", "_waybill.states");
  }

  /** Refuses at once what {@link #prepare} will not mend. */
  static Status require(Session session, Publications publications) throws SQLException {
    Status status = status(session);
    if (status.exists() ? !status.writable() : publications.ofNewTablesIn(SCHEMA) != null) {
      throw unavailable(status, publications);
    }
    return status;
  }

  /** The refusal for a load that needs the tables and cannot have them. */
  static LoadException unavailable(Status status, Publications publications) {
    String publication = publications.ofNewTablesIn(SCHEMA);
    if (!status.exists() && publication != null) {
      return new LoadException(
          ErrorCode.INVALID_OPTION,
          "this load needs the history in schema _waybill, and publication %s would carry it to subscribers that lack it, which halts them; run this on each subscriber, and then here as this user: CREATE SCHEMA IF NOT EXISTS _waybill; %s"
              .formatted(Texts.quote(publication), TABLES));
    }
    return new LoadException(
        ErrorCode.ACCESS_DENIED,
        "this load needs the history in schema _waybill, which this user may not "
            + (status.exists()
                ? "write; grant USAGE on the schema, and SELECT, INSERT and UPDATE on its tables"
                : "create; run any load once as a user with CREATE on the database"));
  }

  /** What a waybill says where a publication keeps the history from being made; otherwise null. */
  static @Nullable String notice(Session session, Publications publications) throws SQLException {
    String publication = publications.ofNewTablesIn(SCHEMA);
    return publication == null || status(session).exists()
        ? null
        : "no history is kept, as publication %s would carry it to subscribers that lack its tables; a load with --load-id says how to make them"
            .formatted(Texts.quote(publication));
  }
}
