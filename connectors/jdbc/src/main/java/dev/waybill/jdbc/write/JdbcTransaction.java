package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.net.Watch;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.TablePlan;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.JdbcStageNames;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.ForeignKey;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import dev.waybill.kit.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One load. Existing tables change in one transaction. New ones are created in it too where the
 * database allows; elsewhere they are {@link SideTables} until the commit.
 */
final class JdbcTransaction implements DatabaseTransaction {
  private static final Duration LOCK_WAIT = Duration.ofHours(1);

  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final JdbcPlanner planner;
  private final TargetSessions sessions;
  private final JdbcHistory history;
  private final SideTables side;
  private final Map<JdbcSession, NamedLocks> locks = new HashMap<>();
  private @Nullable JdbcSession main;
  private List<TableName> ownTables = List.of();
  private @Nullable Runnable afterCommit;
  private @Nullable UncheckedKeys unchecked;
  private int stages;
  private int usersStatements;
  private boolean connectionLost;

  JdbcTransaction(
      TargetDialect dialect, JdbcPlanner planner, TargetSessions sessions, JdbcHistory history) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.planner = planner;
    this.sessions = sessions;
    this.history = history;
    side = new SideTables(dialect, sessions);
  }

  @Override
  public void start() {
    sessions.closeWriters();
    JdbcSession session = sessions.open();
    main = session;
    database.run(
        database.cannotLoad(),
        () -> {
          ownTables = dialect.ownTables(session);
          dialect.dropDeadStages(session, ownTables);
          history.createEarly(session, side);
          session.begin();
        });
  }

  boolean isOpen() {
    return main != null;
  }

  /** The session of the transaction. */
  JdbcSession main() {
    return requireNonNull(main);
  }

  JdbcPlanner planner() {
    return planner;
  }

  /** Has a step run once the rows are published. It must not throw. */
  void afterCommit(Runnable step) {
    afterCommit = step;
  }

  @Override
  public SchemaBuilder schemaBuilder() {
    return new JdbcSchemaBuilder(dialect, requireNonNull(planner.migration()), this);
  }

  SideTables side() {
    return side;
  }

  /**
   * The session in which a table's staged rows are examined. The transaction stays away from a
   * stage that is renamed beside it, since its locks would hold that up.
   */
  JdbcSession sessionFor(JdbcTable table) {
    return table.isNew() && planner.creation() == NewSqlTable.Creation.RENAME
        ? side.session()
        : main();
  }

  String nextStageName() {
    return dialect.spell(JdbcStageNames.of(database.context().loadId(), ++stages));
  }

  /** Keeps other loads from merging into a table, or replacing some of its rows, until the end. */
  void lockTable(TableName table) throws SQLException {
    lock(main(), "table " + dialect.identity(table));
  }

  /** Waits for other loads that hold a lock, and then holds it as long as a session lasts. */
  void lock(JdbcSession session, String subject) throws SQLException {
    if (!locks
        .computeIfAbsent(session, dialect::locksOf)
        .acquire(OwnNames.lock(subject), LOCK_WAIT)) {
      database.context().cancellation().throwIfCancelled();
      throw new LoadException(
          ErrorCode.TARGET_LOCKED,
          "another load has held the %s for an hour; load again when it is done"
              .formatted(Texts.printable(subject)));
    }
  }

  /**
   * Runs an ALTER TABLE that commits. The transaction has so far only filled scratch tables, and
   * starts anew: its locks would hold the statement up, and its snapshot would not see the result.
   */
  void alterBeside(String statement) throws SQLException {
    requireSameTransaction();
    main().commit();
    side.session().execute(statement);
    main().begin();
  }

  @Override
  public NewSqlTable newTable(TablePlan plan) {
    return table(plan);
  }

  @Override
  public ExistingSqlTable existingTable(TablePlan plan) {
    return table(plan);
  }

  private JdbcSqlTable table(TablePlan plan) {
    return new JdbcSqlTable(
        dialect, planner.table(plan.request().name()), planner.creation(), this, sessions);
  }

  @Override
  public List<ForeignKey> foreignKeys(List<TableName> tables) {
    return database.call(database.cannotLoad(), () -> TableKeys.among(main(), tables));
  }

  @Override
  public void breakCircles(List<ForeignKey> keys, List<TableName> tables) {
    String statement = dialect.suspendForeignKeys();
    if (statement != null && !DatabaseTransaction.triesOrderFirst(database.context())) {
      unchecked = new UncheckedKeys(database, tables);
      database.run(database.cannotLoad(), () -> main().execute(statement));
    }
  }

  @Override
  public void beforeCommit() {
    UncheckedKeys keys = unchecked;
    if (keys != null) {
      database.run(cannotCommit(), () -> keys.requireAllHold(main()));
    }
  }

  @Override
  public boolean mayHaveKeptSplits() {
    return ownTables.stream().anyMatch(table -> table.name().startsWith(OwnNames.KEPT));
  }

  /** Runs none of our statements with the user's, which would change such values as ROW_COUNT(). */
  @Override
  public void execute(String sql) {
    JdbcSession session = main();
    try (Statement statement = session.statement();
        Cancellation.Registration watch = session.watch(statement);
        Watch.Wait wait = session.waiting()) {
      usersStatements++;
      dialect.runWhole(statement, sql);
    } catch (SQLException e) {
      throw database.failure("cannot run it", e, ErrorCode.INVALID_SQL);
    }
  }

  @Override
  public void prepareCommit() {
    // A user's lone statement is all or nothing also if it commits by itself, as DDL may.
    if (usersStatements != 1) {
      database.run(cannotCommit(), this::requireSameTransaction);
    }
  }

  private void requireSameTransaction() throws SQLException {
    if (main().hasKeptTransaction()) {
      return;
    }
    throw usersStatements > 0
        ? new LoadException(
            ErrorCode.INVALID_SQL,
            "a statement ended the step's transaction, so what ran until then may be committed or undone; look at the tables, and give that statement a step of its own")
        : new LoadException(
            ErrorCode.TARGET_FAILED,
            "%s ended the load's transaction before the commit; look for a trigger or a --check that ends it, or a connection that was renewed, and load again"
                .formatted(database.location()));
  }

  @Override
  public void commit() {
    JdbcSession session = main();
    session.ignoreCancellation();
    try {
      if (side.hasMarker()) {
        session.commit();
        side.publish();
        history.resolvePendingQuietly(this);
      } else {
        side.publish();
        session.commit();
      }
    } catch (SQLException e) {
      connectionLost = session.isLost(e) || side.isLost(e);
      throw database.failure(cannotCommit(), e, ErrorCode.TARGET_FAILED);
    }
    if (afterCommit != null) {
      side.session().ignoreCancellation();
      afterCommit.run();
    }
  }

  String cannotCommit() {
    return "cannot commit to " + database.location();
  }

  @Override
  public CommitOutcome outcomeOf(LoadException failure) {
    return connectionLost ? CommitOutcome.UNKNOWN : CommitOutcome.NOT_COMMITTED;
  }

  @Override
  public String unknownOutcome(LoadException failure) {
    return "the connection to %s was lost during the commit, so the rows may or may not be there; look at the tables before you load again"
        .formatted(database.location());
  }

  @Override
  public void rollBack() {
    if (main != null) {
      main.close();
      main = null;
    }
  }

  /** It only tidies up, which a cancelled load must do too. */
  @Override
  public SqlSession ddlSession() {
    JdbcSession session = side.session();
    session.ignoreCancellation();
    return new JdbcSqlSession(database, session, database.cannotLoad());
  }

  @Override
  public void close(CommitOutcome outcome) {
    // The transaction and the writers go first, since their locks would hold up dropping stages.
    rollBack();
    sessions.closeWriters();
    side.close(outcome);
    locks.values().forEach(NamedLocks::close);
    dialect.ended();
  }
}
