package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The two tables in which {@code --resume} keeps a table's splits. They are in that table's schema,
 * as both hold values of its rows.
 */
final class JdbcKeptTables implements KeptTables {
  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final TableName table;
  private final JdbcPlanner planner;
  private final TargetSessions sessions;
  private final NamedLocks claims;
  private final Supplier<@Nullable JdbcTransaction> transaction;
  private final TableName rows;
  private final TableName notes;
  private final String action;

  /** The session of {@link #store}, while that runs. */
  private @Nullable JdbcSession storing;

  /** Spares each writer a look for the notes. */
  private volatile boolean knownToExist;

  JdbcKeptTables(
      TargetDialect dialect,
      TableName table,
      JdbcPlanner planner,
      TargetSessions sessions,
      NamedLocks claims,
      Supplier<@Nullable JdbcTransaction> transaction) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.table = table;
    this.planner = planner;
    this.sessions = sessions;
    this.claims = claims;
    this.transaction = transaction;
    rows = OwnNames.keptRows(dialect, table);
    notes = OwnNames.keptNotes(dialect, table);
    action = "cannot keep the parts of table " + table;
  }

  @Override
  public void claim() {
    if (!isAbandoned()) {
      throw new LoadException(
          ErrorCode.TARGET_LOCKED,
          "another load with --resume is running into table %s; load again when it is done"
              .formatted(table));
    }
    // A crash in a commit can leave the notes of rows that were renamed.
    if (exists(notes) && !exists(rows)) {
      store(this::drop);
    }
  }

  /** The connection that holds a claim can be cut while the load goes on. */
  @Override
  public boolean mayLoseClaim() {
    return true;
  }

  @Override
  public boolean isAbandoned() {
    String lock = OwnNames.lock("kept " + dialect.identity(table));
    return database.call(action, () -> claims.acquire(lock, Duration.ZERO));
  }

  @Override
  public SqlSession reader() {
    return new JdbcSqlSession(database, sessions.planning(), action);
  }

  @Override
  public SqlSession writer() {
    return new JdbcSqlSession(database, requireNonNull(transaction.get()).main(), action);
  }

  @Override
  public @Nullable Notes notes() {
    knownToExist = knownToExist || exists(notes);
    return knownToExist ? new Notes(database.quote(notes), null) : null;
  }

  /** Looks through the session that is at work, which alone sees its uncommitted DDL. */
  private boolean exists(TableName kept) {
    JdbcTransaction load = transaction.get();
    JdbcSession session =
        storing != null
            ? storing
            : load != null && load.isOpen() ? load.main() : sessions.planning();
    return database.call(action, () -> dialect.exists(session, kept));
  }

  @Override
  public void store(Consumer<SqlSession> work) {
    try (JdbcSession session = sessions.open()) {
      storing = session;
      session.connection().setAutoCommit(false);
      work.accept(new JdbcSqlSession(database, session, action));
      session.commit();
    } catch (SQLException e) {
      throw database.failure(action, e, ErrorCode.TARGET_FAILED);
    } finally {
      storing = null;
    }
    // It may have been opened on a stand-in for a database that did not exist yet.
    sessions.closePlanning();
  }

  /** The notes come first and go last, as it is by them that a later load finds what is left. */
  @Override
  public void create(SqlSession session, TablePlan plan) {
    JdbcTable planned = planner.table(table);
    database.run(action, () -> Ddl.createSchemaOf(dialect, requireNonNull(storing), rows));
    session.execute(dialect.bookkeeping().createNotes(database.quote(notes)));
    List<String> statements =
        planned.isNew()
            ? planner.definition(planned, rows)
            : dialect.createScratch(ScratchTable.of(dialect, rows, planned, true));
    statements.forEach(session::execute);
  }

  @Override
  public void drop(SqlSession session) {
    knownToExist = false;
    for (TableName kept : List.of(rows, notes)) {
      if (exists(kept)) {
        session.execute("DROP TABLE " + database.quote(kept));
      }
    }
  }

  @Override
  public int maxWriters() {
    return dialect.maxWriters();
  }

  @Override
  public SplitWriter open(TablePlan plan, int split, NoteWriter noteWriter) {
    return new KeptSplitWriter(split, noteWriter);
  }

  @Override
  public StageTable stage(TablePlan plan) {
    JdbcTable planned = planner.table(table);
    return new JdbcStageTable(
        dialect, planned, rows, requireNonNull(transaction.get()).sessionFor(planned));
  }

  /** Writes a split's rows and its note in one transaction. */
  private final class KeptSplitWriter implements BatchWriter {
    private final int split;
    private final NoteWriter noteWriter;
    private final JdbcSession session = sessions.lend();
    private long sent;
    private boolean finished;

    KeptSplitWriter(int split, NoteWriter noteWriter) {
      this.split = split;
      this.noteWriter = noteWriter;
    }

    @Override
    public long write(BatchReader batches, WriteAccount account) {
      database.run(action, session::begin);
      sent =
          new JdbcStageTable(dialect, planner.table(table), rows, session).fill(batches, account);
      return sent;
    }

    @Override
    public Receipt finish(String note) {
      noteWriter.write(new JdbcSqlSession(database, session, action), note);
      database.run(action, this::commit);
      finished = true;
      return Receipt.of(split, sent);
    }

    private void commit() throws SQLException {
      if (!session.hasKeptTransaction()) {
        throw new LoadException(
            ErrorCode.TARGET_FAILED,
            action + ": the database ended a part's transaction early; load again");
      }
      session.commit();
      // Some drivers begin the next transaction at once, and with it take a lock.
      session.connection().setAutoCommit(true);
    }

    @Override
    public void close() {
      if (finished) {
        sessions.takeBack(session);
      } else {
        session.close();
      }
    }
  }
}
