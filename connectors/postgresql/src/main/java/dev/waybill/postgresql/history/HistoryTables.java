package dev.waybill.postgresql.history;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.postgresql.catalog.Grants;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables of the schema {@code _waybill}, and who may do what with them. Whoever loads first
 * owns them, and other roles go through views. Row-level security would do as well, but it makes
 * {@code pg_dump} fail. The tables' columns and keys must stay, as subscribers may hold copies.
 */
public final class HistoryTables {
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
      SELECT guarded, has_schema_privilege(n.oid, 'USAGE') AND (guarded
          OR has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'INSERT')),
        has_table_privilege(c.oid, 'SELECT'),
        pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
        LATERAL (SELECT EXISTS (SELECT FROM pg_proc WHERE proname = 'holder' AND pronamespace = n.oid)) g(guarded)
      WHERE nspname = '_waybill' AND relname IN ('loads', 'states')""";

  private static final String TABLES =
      """
      CREATE TABLE _waybill.loads (load_id text PRIMARY KEY, \
      committed_at timestamptz NOT NULL DEFAULT clock_timestamp(), \
      loaded_by text NOT NULL DEFAULT current_user, waybill text NOT NULL); \
      CREATE TABLE _waybill.states (schema_name text, table_name text, version bigint NOT NULL, \
      state text NOT NULL, PRIMARY KEY (schema_name, table_name))""";

  /** A state is for those who may load its table. One who may only insert must have started it. */
  private static final String MAY_USE_STATE =
      """
      EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = schema_name::name AND relname = table_name::name
          AND has_any_column_privilege(c.oid, 'INSERT')
          AND (has_any_column_privilege(c.oid, 'SELECT') OR has_table_privilege(c.oid, 'DELETE, TRUNCATE')
            OR starts_with(state, %s) OR NOT starts_with(state, '{"started_by":')))"""
          .formatted(OWN_STATE);

  // No view takes both INSERT and UPDATE, as ON CONFLICT would then reach rows that it hides.
  private static final String VIEWS =
      """
      CREATE VIEW _waybill.visible_loads WITH (security_barrier) AS SELECT * FROM _waybill.loads
      WHERE loaded_by IN (SELECT rolname::text FROM pg_roles WHERE pg_has_role(oid, 'USAGE'));
      CREATE VIEW _waybill.new_loads AS SELECT load_id, waybill FROM _waybill.loads
      WHERE waybill::json IS NOT NULL AND split_part(load_id, %1$s, 2) IN ('', current_user)
        AND EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
          WHERE relkind IN ('r', 'p', 'v', 'f') AND nspname !~ '^(pg_|_waybill$)'
            AND has_any_column_privilege(c.oid, 'INSERT')
          UNION ALL SELECT WHERE has_table_privilege('_waybill.loads'::regclass, 'INSERT'))
      WITH CHECK OPTION;
      CREATE VIEW _waybill.visible_states WITH (security_barrier) AS
      SELECT * FROM _waybill.states WHERE %2$s WITH CHECK OPTION;
      CREATE VIEW _waybill.new_states AS SELECT * FROM _waybill.states WHERE %2$s WITH CHECK OPTION;
      CREATE FUNCTION _waybill.holder(id text) RETURNS text
        LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
        AS 'SELECT loaded_by FROM _waybill.loads WHERE load_id = id'"""
          .formatted(ROLE_MARK, MAY_USE_STATE);

  // UPDATE on a whole view would let any role lock the table behind it.
  private static final String GRANTS =
      """
      GRANT SELECT ON _waybill.visible_loads TO PUBLIC;
      GRANT SELECT, UPDATE (version, state) ON _waybill.visible_states TO PUBLIC;
      GRANT INSERT ON _waybill.new_loads, _waybill.new_states TO PUBLIC;
      GRANT EXECUTE ON FUNCTION _waybill.holder(text) TO PUBLIC""";

  private static final String OPEN_SCHEMA = "GRANT USAGE ON SCHEMA _waybill TO PUBLIC";

  /** The first release guarded the tables by policies, which any role could get round. */
  private static final String DROP_POLICIES =
      """
      DROP POLICY IF EXISTS own_role ON _waybill.loads;
      DROP POLICY IF EXISTS may_load ON _waybill.states;
      ALTER TABLE _waybill.loads DISABLE ROW LEVEL SECURITY;
      ALTER TABLE _waybill.states DISABLE ROW LEVEL SECURITY""";

  /**
   * What the present role finds.
   *
   * @param guarded whether the views exist, which they do once the tables' owner has loaded
   * @param readsAll whether the role may read the tables themselves
   * @param owned whether the role may change who may use them
   */
  record Status(
      boolean exists, boolean guarded, boolean writable, boolean readsAll, boolean owned) {
    private static final Status MISSING = new Status(false, false, false, false, false);

    /** Where to read and update {@code loads} or {@code states}. */
    String visible(String table) {
      return SCHEMA + (guarded ? ".visible_" : ".") + table;
    }

    /** Where to insert into them. */
    String inlet(String table) {
      return SCHEMA + (guarded ? ".new_" : ".") + table;
    }
  }

  private HistoryTables() {}

  static Status status(PgSession session) throws SQLException {
    List<Status> each =
        session.query(
            STATUS,
            row ->
                new Status(
                    true,
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    row.getBoolean(4)));
    return each.isEmpty()
        ? Status.MISSING
        : new Status(
            true,
            each.get(0).guarded(),
            each.stream().allMatch(Status::writable),
            each.stream().allMatch(Status::readsAll),
            each.stream().allMatch(Status::owned));
  }

  /** Creates the tables or tightens their rules, as far as this role may. */
  static Status prepare(PgSession session, Publications publications) throws SQLException {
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
  private static void create(PgSession session) throws SQLException {
    session.execute("SELECT pg_advisory_xact_lock(%s, 0)".formatted(CREATION_MARK));
    if (!status(session).exists()) {
      if (!session.isTrue("EXISTS (SELECT FROM pg_namespace WHERE nspname = '_waybill')")) {
        session.execute("CREATE SCHEMA _waybill");
      }
      session.execute(TABLES + "; " + OPEN_SCHEMA);
      guard(session);
    }
  }

  private static void tighten(PgSession session) throws SQLException {
    session.execute(
        "SET LOCAL lock_timeout = '2s'; LOCK TABLE _waybill.loads, _waybill.states; SET LOCAL lock_timeout TO DEFAULT");
    if (!status(session).guarded()) {
      // Tables without policies were made by hand, as a published database needs.
      if (!session.isTrue(
          "(SELECT relrowsecurity FROM pg_class WHERE oid = '_waybill.loads'::regclass)")) {
        session.execute(OPEN_SCHEMA);
      }
      session.execute(DROP_POLICIES);
      guard(session);
    }
  }

  private static void guard(PgSession session) throws SQLException {
    session.execute(VIEWS);
    for (String table : List.of("loads", "states")) {
      // Those who dump the database must be able to read every table.
      List<String> readers =
          new ArrayList<>(
              Grants.grantees(
                  session,
                  SCHEMA + "." + table,
                  "privilege_type = 'SELECT' AND grantee IN (SELECT oid FROM pg_roles WHERE rolbypassrls)"));
      readers.addAll(
          session.texts(
              "SELECT datdba::regrole::text FROM pg_database WHERE datname = current_database()"));
      for (String prefix : List.of(".", ".visible_", ".new_")) {
        Grants.revokeAll(session, SCHEMA + prefix + table);
      }
      Grants.grantSelect(session, SCHEMA + "." + table, readers);
    }
    session.execute(GRANTS);
  }

  /** Refuses at once what {@link #prepare} will not mend. */
  static Status require(PgSession session, Publications publications) throws SQLException {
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
                ? "write; grant USAGE on the schema, and run any load once as the owner of its tables"
                : "create; run any load once as a user with CREATE on the database"));
  }

  /** What a waybill says where a publication keeps the history from being made; otherwise null. */
  public static @Nullable String notice(PgSession session, Publications publications)
      throws SQLException {
    String publication = publications.ofNewTablesIn(SCHEMA);
    return publication == null || status(session).exists()
        ? null
        : "no history is kept, as publication %s would carry it to subscribers that lack its tables; a load with --load-id says how to make them"
            .formatted(Texts.quote(publication));
  }
}
