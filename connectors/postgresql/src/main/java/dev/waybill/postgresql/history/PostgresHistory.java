package dev.waybill.postgresql.history;

import static dev.waybill.postgresql.history.HistoryTables.ANY_STATE;
import static dev.waybill.postgresql.history.HistoryTables.OWN_STATE;
import static dev.waybill.postgresql.history.HistoryTables.ROLE_MARK;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.stage.KitSession;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@link HistoryTables} as the present role may use them. Every statement runs on the load's
 * main session, as those of the kit's sessions do.
 */
public final class PostgresHistory implements HistoryLayout {
  private static final String CANNOT_READ = "cannot read the history of loads";
  private static final String CANNOT_WRITE = "cannot write the history of loads";

  private final Supplier<LoadSessions> sessions;
  private final TableCatalog catalog;
  private final Publications publications;
  private final Map<TableName, PgTable> described;
  private final List<TableName> created;

  /** Set once the load's transaction has made the tables ready. */
  private HistoryTables.@Nullable Status prepared;

  /**
   * @param sessions gives those of the present attempt
   * @param described the existing tables of the load, by the names that the engine uses
   * @param created the tables that the load makes, with their schemas
   */
  public PostgresHistory(
      Supplier<LoadSessions> sessions,
      TableCatalog catalog,
      Publications publications,
      Map<TableName, PgTable> described,
      List<TableName> created) {
    this.sessions = sessions;
    this.catalog = catalog;
    this.publications = publications;
    this.described = described;
    this.created = created;
  }

  @Override
  public SqlSession reader() {
    return KitSession.reading(sessions.get(), CANNOT_READ);
  }

  @Override
  public SqlSession writer() {
    return KitSession.on(sessions.get().main(), CANNOT_WRITE);
  }

  private HistoryTables.Status status() {
    return prepared != null ? prepared : sessions.get().read(CANNOT_READ, HistoryTables::status);
  }

  @Override
  public @Nullable Loads loads(SqlSession session) {
    HistoryTables.Status status = status();
    return status.exists()
        ? new Loads(
            status.readsAll() ? "_waybill.loads" : status.visible("loads"),
            "true",
            "committed_at",
            "loaded_by")
        : null;
  }

  @Override
  public boolean mayDeleteLoads() {
    return status().owned();
  }

  @Override
  public String hasId() {
    return "load_id = ANY (ARRAY(SELECT unnest(ARRAY[%s]) FROM (VALUES (?)) AS wanted(id)))"
        .formatted(String.join(", ", keys("id")));
  }

  /** An entry's possible keys: the id itself, and one that only the present role may take. */
  private static List<String> keys(String id) {
    return List.of(
        id, "%s || %s || current_user::text COLLATE \"default\"".formatted(id, ROLE_MARK));
  }

  /** An entry counts only if its author could have made that load. */
  @Override
  public boolean trusts(@Nullable String author, String waybill) {
    return sessions
        .get()
        .read(CANNOT_READ, main -> isCredible(main, requireNonNull(author), waybill));
  }

  private boolean isCredible(PgSession session, String role, String waybill) throws SQLException {
    String author = Sql.literal(role);
    if (session.isTrue("current_user::text = " + author + " COLLATE \"C\"")) {
      return true;
    }
    Collection<PgTable> tables =
        catalog
            .findAll(session, tableNames(session, waybill).stream().map(TableName::parse).toList())
            .values();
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

  /** In the table, a state's JSON has a first member that names the role which started it. */
  @Override
  public List<StateRow> stateRows(TableName table) {
    return stateRows(table, status());
  }

  @Override
  public List<List<StateRow>> stateRows(List<TableName> tables) {
    HistoryTables.Status status = status();
    return tables.stream().map(table -> stateRows(table, status)).toList();
  }

  private List<StateRow> stateRows(TableName table, HistoryTables.Status status) {
    if (!status.writable()) {
      return List.of();
    }
    PgTable existing = described.get(table);
    Map<String, String> key = new LinkedHashMap<>();
    key.put(
        "schema_name",
        existing != null
            ? existing.schema()
            : sessions.get().read(CANNOT_READ, main -> catalog.schemaForNew(main, table)));
    key.put("table_name", existing != null ? existing.name() : table.name());
    return List.of(
        new StateRow(
            status.visible("states"),
            status.inlet("states"),
            key,
            "regexp_replace(state, %s, '{')".formatted(ANY_STATE),
            OWN_STATE + " || substr(?, 2)",
            "coalesce(substring(state FROM %s), %s) || substr(?, 2)"
                .formatted(ANY_STATE, OWN_STATE)));
  }

  @Override
  public void requireWritable() {
    sessions.get().read(CANNOT_READ, session -> HistoryTables.require(session, publications));
  }

  @Override
  public boolean prepare(SqlSession transaction, HistoryEntry entry) {
    HistoryTables.Status status =
        sessions
            .get()
            .main()
            .call(CANNOT_WRITE, session -> HistoryTables.prepare(session, publications));
    if (!status.writable() && entry.required()) {
      throw HistoryTables.unavailable(status, publications);
    }
    prepared = status;
    return status.writable();
  }

  @Override
  public boolean addLoad(SqlSession transaction, HistoryEntry entry) {
    HistoryTables.Status status = status();
    if (!sessions.get().main().call(CANNOT_WRITE, session -> addWaybill(session, entry, status))) {
      return false;
    }
    if (status.guarded() && !created.isEmpty()) {
      // The state of a dropped table was hidden while the load was planned. Version 0 is none.
      transaction.execute(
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
    return true;
  }

  /** Each insert waits for a load that has written the same key and not yet committed. */
  private boolean addWaybill(PgSession session, HistoryEntry entry, HistoryTables.Status status)
      throws SQLException {
    for (String key : keys(Sql.literal(entry.loadId()))) {
      if (session.execute(
              "INSERT INTO %s (load_id, waybill) VALUES (%s, %s) ON CONFLICT DO NOTHING"
                  .formatted(status.inlet("loads"), key, Sql.literal(entry.waybill())))
          > 0) {
        return true;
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
    return false;
  }

  /** A row that this role cannot see is not another load's conflict. */
  @Override
  public LoadException stateRefused(SqlSession transaction, TableState state) {
    StateRow row = stateRows(state.table()).get(0);
    if (transaction.count(
            row.table() + " WHERE schema_name = ? AND table_name = ?",
            row.key().values().toArray(String[]::new))
        > 0) {
      return state.conflict();
    }
    return new LoadException(
        ErrorCode.ACCESS_DENIED,
        "another role has started the cursor of table %s, which holds values that this user may not read; grant this user SELECT on the table"
            .formatted(Texts.quote(state.table().toString())));
  }
}
