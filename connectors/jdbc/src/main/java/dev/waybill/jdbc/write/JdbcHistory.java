package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables {@code _waybill_loads} and {@code _waybill_states}.
 *
 * <p>A state holds values of its table's rows, so it is kept in that table's schema, whose readers
 * may read the table too. One that is still in the connection's schema moves when it next changes.
 *
 * <p>MySQL renames a load's new tables in one step, which cannot hold its entry too. So the entry
 * is committed first, as pending: its column {@code witness} names a marker table, which is renamed
 * with the load's tables. The entry counts only if that table exists. States need no marker, as
 * those of a missing table are ignored.
 */
final class JdbcHistory implements HistoryLayout {
  private static final String CANNOT_READ = "cannot read the history of loads";

  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final JdbcPlanner planner;
  private final TargetSessions sessions;
  private final Supplier<@Nullable JdbcTransaction> transaction;

  /** The tables that were found outside a transaction, which no rollback takes away. */
  private final Set<TableName> found = new HashSet<>();

  private @Nullable SQLException creationFailure;

  JdbcHistory(
      TargetDialect dialect,
      JdbcPlanner planner,
      TargetSessions sessions,
      Supplier<@Nullable JdbcTransaction> transaction) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.planner = planner;
    this.sessions = sessions;
    this.transaction = transaction;
  }

  @Override
  public SqlSession reader() {
    return new JdbcSqlSession(database, sessions.planning(), CANNOT_READ);
  }

  @Override
  public SqlSession writer() {
    return new JdbcSqlSession(database, load().main(), load().cannotCommit());
  }

  private JdbcTransaction load() {
    return requireNonNull(transaction.get());
  }

  private String loadsTable() {
    return database.quote(OwnNames.LOADS);
  }

  /** Looks through the load's transaction while that is open. */
  private boolean exists(TableName table) {
    JdbcTransaction load = transaction.get();
    return database.call(
        CANNOT_READ,
        () -> exists(load != null && load.isOpen() ? load.main() : sessions.planning(), table));
  }

  private boolean exists(JdbcSession session, TableName table) throws SQLException {
    boolean exists = found.contains(table) || dialect.exists(session, table);
    if (exists && session.connection().getAutoCommit()) {
      found.add(table);
    }
    return exists;
  }

  @Override
  public @Nullable Loads loads(SqlSession session) {
    if (!exists(OwnNames.LOADS)) {
      return null;
    }
    if (!dialect.renamesAtOnce()) {
      return new Loads(loadsTable(), "1 = 1", dialect.bookkeeping().orderColumn());
    }
    StringJoiner visible = new StringJoiner(" OR ").add("witness IS NULL");
    for (String marker : pendingMarkers(session)) {
      if (exists(new TableName(null, marker))) {
        visible.add("witness = " + database.literal(marker));
      }
    }
    return new Loads(loadsTable(), visible.toString(), dialect.bookkeeping().orderColumn());
  }

  private List<String> pendingMarkers(SqlSession session) {
    return session.query(
        "SELECT witness FROM %s WHERE witness IS NOT NULL".formatted(loadsTable()),
        row -> row.getString(1));
  }

  private TableName statesOf(TableName table) {
    return new TableName(dialect.statesSchema(table), OwnNames.STATES.name());
  }

  @Override
  public List<StateRow> stateRows(TableName table) {
    return Stream.of(statesOf(table), OwnNames.STATES)
        .distinct()
        .filter(this::exists)
        .map(states -> StateRow.of(database.quote(states), dialect.identity(table)))
        .toList();
  }

  @Override
  public void requireWritable() {
    planner.requireHistory();
  }

  @Override
  public boolean isShared() {
    return !dialect.isSingleFile();
  }

  /**
   * Creates the tables before the transaction begins. Within it that would commit, or make a table
   * that its snapshot cannot read, or end it with a failure that an optional entry does not
   * deserve.
   */
  void createEarly(JdbcSession session, SideTables side) throws SQLException {
    if (dialect.isSingleFile()) {
      // A first load that fails must leave no file.
      return;
    }
    try {
      createCommonTables(session);
    } catch (SQLException e) {
      if (session.isLost(e)) {
        throw e;
      }
      creationFailure = e;
    }
    if (planner.isHistoryRequired() && !dialect.hasTransactionalDdl()) {
      for (JdbcTable table : planner.tables()) {
        TableName states = statesOf(table.name());
        if (side.createSchemaOf(states)) {
          // It goes with the new schema if the load fails.
          side.createEmpty(states, List.of(createStates(states)));
        } else if (!states.equals(OwnNames.STATES)) {
          create(session, states, createStates(states));
        }
      }
    }
  }

  private void createCommonTables(JdbcSession session) throws SQLException {
    create(session, OwnNames.LOADS, dialect.bookkeeping().createLoads(loadsTable()));
    create(session, OwnNames.STATES, createStates(OwnNames.STATES));
  }

  private String createStates(TableName states) {
    return dialect.bookkeeping().createStates(database.quote(states));
  }

  private void create(JdbcSession session, TableName table, String statement) throws SQLException {
    if (!exists(session, table)) {
      Ddl.createShared(dialect, session, table, statement);
    }
  }

  @Override
  public boolean prepare(SqlSession session, HistoryEntry entry) {
    return database.call(load().cannotCommit(), () -> prepare(load(), entry));
  }

  private boolean prepare(JdbcTransaction load, HistoryEntry entry) throws SQLException {
    if (dialect.isSingleFile()) {
      createCommonTables(load.main());
    }
    if (!exists(OwnNames.LOADS) || !exists(OwnNames.STATES)) {
      if (entry.required()) {
        throw missingTables();
      }
      return false;
    }
    for (TableState state : entry.states()) {
      TableName states = statesOf(state.table());
      if (!exists(states)) {
        JdbcSession ddl = dialect.hasTransactionalDdl() ? load.main() : load.side().session();
        create(ddl, states, createStates(states));
      }
    }
    if (entry.required() && dialect.renamesAtOnce()) {
      resolvePending(load);
    }
    return true;
  }

  private LoadException missingTables() {
    if (creationFailure != null && database.classify(creationFailure) != ErrorCode.ACCESS_DENIED) {
      return database.failure(
          "cannot create the tables _waybill_loads and _waybill_states, which this load needs",
          creationFailure,
          ErrorCode.TARGET_FAILED);
    }
    return new LoadException(
        ErrorCode.ACCESS_DENIED,
        "this load needs the tables _waybill_loads and _waybill_states, which this user may not create or see; grant it CREATE, SELECT, INSERT, UPDATE and DELETE on the database. A grant on those tables alone would let it alter the loads of tables that it may not write");
  }

  @Override
  public boolean addLoad(SqlSession session, HistoryEntry entry) {
    if (entry.required() && load().side().hasRenames() && mayBePending()) {
      // The states are committed first, so the rename must not be bound to fail.
      database.run(load().cannotCommit(), load().side()::requireFreeNames);
      String marker = database.call(load().cannotCommit(), load().side()::addMarker);
      return session.insertIfNew(
          "INSERT INTO %s (load_id, witness, waybill) VALUES (?, ?, ?)".formatted(loadsTable()),
          entry.loadId(),
          marker,
          entry.waybill());
    }
    try {
      return session.insertIfNew(
          "INSERT INTO %s (load_id, waybill) VALUES (?, ?)".formatted(loadsTable()),
          entry.loadId(),
          entry.waybill());
    } catch (LoadException e) {
      if (entry.required() || e.code() != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      return true;
    }
  }

  /** Whether the transaction holds no rows, so that it can be committed before the rename. */
  private boolean mayBePending() {
    return dialect.renamesAtOnce() && planner.tables().stream().allMatch(JdbcTable::isNew);
  }

  /**
   * Confirms or deletes each pending entry, and keeps other loads from adding one until this load
   * ends. So those that it finds are of dead loads, or its own.
   */
  private void resolvePending(JdbcTransaction load) throws SQLException {
    JdbcSession ddl = load.side().session();
    load.lock(ddl, "history " + dialect.identity(OwnNames.STATES));
    for (String marker : pendingMarkers(new JdbcSqlSession(database, ddl, load.cannotCommit()))) {
      TableName table = new TableName(null, marker);
      if (dialect.exists(ddl, table)) {
        ddl.update(
            "UPDATE %s SET witness = NULL WHERE witness = ?".formatted(loadsTable()), marker);
        ddl.execute("DROP TABLE " + database.quote(table));
      } else {
        ddl.update("DELETE FROM %s WHERE witness = ?".formatted(loadsTable()), marker);
      }
    }
  }

  /** Confirms the entry of a load that has just been published. */
  void resolvePendingQuietly(JdbcTransaction load) {
    try {
      resolvePending(load);
    } catch (SQLException | LoadException e) {
      // The marker stands for the entry until the next load confirms it.
    }
  }
}
