package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.net.Watch;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TablePlan;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.StageNames;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One load. Existing tables change in one transaction. New ones are created in it too where the
 * database allows; elsewhere they are {@link SideTables} until the commit.
 */
final class JdbcTransaction implements OldTransaction {
  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final Map<TableName, JdbcTable> planned;
  private final JdbcSession main;
  private final SideTables side;

  /** The existing tables that are ready for rows, with how many a replace deleted from each. */
  private final Map<TableName, Long> prepared = new HashMap<>();

  private final @Nullable History history;
  private @Nullable HistoryEntry entry;
  private int stages;
  private int usersStatements;
  private boolean changesRows;
  private boolean outcomeUnknown;

  private JdbcTransaction(
      TargetDialect dialect, Map<TableName, JdbcTable> planned, PlanningSession planning) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.planned = planned;
    main = planning.openWriter();
    side = new SideTables(dialect, planning);
    history = dialect instanceof RepeatingDialect repeating ? new History(repeating) : null;
  }

  static OldTransaction begin(
      TargetDialect dialect, Map<TableName, JdbcTable> planned, PlanningSession planning) {
    JdbcTransaction transaction = new JdbcTransaction(dialect, planned, planning);
    try {
      dialect.claim(transaction.main);
      if (transaction.history != null && !dialect.hasTransactionalDdl()) {
        transaction.history.create(transaction.main);
      }
      transaction.main.begin();
      return transaction;
    } catch (SQLException e) {
      transaction.close();
      throw dialect
          .database()
          .failure("cannot load into " + dialect.database().location(), e, ErrorCode.TARGET_FAILED);
    } catch (RuntimeException e) {
      transaction.close();
      throw e;
    }
  }

  /** Adds columns to existing tables and empties those that are replaced, children first. */
  @Override
  public List<TableName> prepare(List<TableName> tables) {
    List<TableName> existing = tables.stream().filter(name -> !load(name).isNew()).toList();
    String action = "cannot load into " + database.location();
    try {
      List<TableName> order =
          existing.size() < 2 ? tables : ForeignKeys.parentsFirst(main, tables, existing);
      for (int i = order.size() - 1; i >= 0; i--) {
        JdbcTable load = load(order.get(i));
        if (!load.isNew()) {
          action = load.cannotLoad();
          prepare(load);
        }
      }
      return order;
    } catch (SQLException e) {
      throw database.failure(action, e, ErrorCode.TARGET_FAILED);
    }
  }

  private void prepare(JdbcTable existing) throws SQLException {
    if (prepared.containsKey(existing.name())) {
      return;
    }
    long removed = 0;
    for (String statement : existing.plan().statements()) {
      if (statement.equals(Ddl.deleteAll(database, existing.name()))) {
        removed = dialect.deleteAll(main, existing.name());
      } else {
        main.execute(statement);
      }
    }
    prepared.put(existing.name(), removed);
  }

  private JdbcTable load(TableName name) {
    return requireNonNull(planned.get(name));
  }

  @Override
  public OldStage stage(TablePlan plan) {
    JdbcTable load = load(plan.request().name());
    String stageName = StageNames.of(database.context().loadId(), ++stages);
    try {
      if (load.isNew() && !dialect.hasTransactionalDdl()) {
        return new JdbcStage(dialect, load, side.create(stageName, load), side.session(), side, 0);
      }
      changesRows = true;
      if (load.isNew()) {
        String schema =
            load.name().schema() == null ? null : dialect.createSchema(main, load.name().schema());
        main.execute(Stream.ofNullable(schema).toList());
        main.execute(dialect.createTable(load.name(), load.columns(), load.request()));
      } else {
        prepare(load);
      }
      TableName into = load.name();
      if (load.merges() || (!load.isNew() && load.request().inspected())) {
        into =
            dialect.hasTemporaryScratch()
                ? dialect.createScratch(main, stageName, load)
                : side.createScratch(stageName, load);
      }
      return new JdbcStage(dialect, load, into, main, null, prepared.getOrDefault(load.name(), 0L));
    } catch (SQLException e) {
      throw database.failure(load.cannotLoad(), e, ErrorCode.TARGET_FAILED);
    }
  }

  /** Runs a user's statement, and none of ours, which would change such values as ROW_COUNT(). */
  void execute(String sql) {
    changesRows = true;
    try (Statement statement = main.statement();
        Cancellation.Registration watch = main.watch(statement);
        Watch.Wait wait = main.waiting()) {
      usersStatements++;
      dialect.runWhole(statement, sql);
    } catch (SQLException e) {
      throw database.failure("cannot run it", e, ErrorCode.INVALID_SQL);
    }
  }

  private void requireSameTransaction() throws SQLException {
    if (main.hasKeptTransaction()) {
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

  void record(HistoryEntry recorded) {
    if (recorded.required() && changesRows && side.hasNewTables()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s cannot publish new and existing tables in one step, which the history of this load needs; load the new tables by themselves first"
              .formatted(database.location()));
    }
    entry = recorded;
  }

  /** Writes the history, and returns whether its entry awaits the new tables' publishing. */
  private boolean writeHistory(History history, HistoryEntry entry) throws SQLException {
    if (dialect.hasTransactionalDdl()) {
      history.create(main);
    }
    if (!history.takes(main, entry)) {
      return false;
    }
    String witness = null;
    if (entry.required() && !dialect.hasTransactionalDdl()) {
      history.createStates(side.session(), entry);
      history.settle(side.session());
      if (side.hasNewTables()) {
        // The states are committed first, so the rename must not be bound to fail.
        side.requireFreeNames();
        witness = side.addWitness();
      }
    }
    history.record(main, entry, witness);
    changesRows = true;
    return witness != null;
  }

  /** Publishes the new tables after an entry that awaits them. */
  private void publishWitnessed(History history) throws SQLException {
    main.commit();
    side.publish();
    side.keepPublished();
    try {
      history.settle(side.session());
    } catch (SQLException e) {
      // The witness stands for the entry until the next load settles it.
    }
  }

  @Override
  public void commit() {
    boolean witnessed;
    try {
      witnessed = history != null && entry != null && writeHistory(history, entry);
      // A user's lone statement is all or nothing also if it commits by itself, as DDL may.
      if (usersStatements != 1) {
        requireSameTransaction();
      }
    } catch (SQLException e) {
      throw cannotCommit(e);
    }
    main.ignoreCancellation();
    try {
      if (witnessed) {
        publishWitnessed(requireNonNull(history));
        return;
      }
      side.publish();
      if (changesRows) {
        main.commit();
      }
      side.keepPublished();
    } catch (SQLException e) {
      if (main.isLost(e) || side.isLost(e)) {
        outcomeUnknown = true;
        throw new LoadException(
            ErrorCode.COMMIT_UNKNOWN,
            "the connection to %s was lost during the commit, so the rows may or may not be there; look at the tables before you load again"
                .formatted(database.location()),
            e);
      }
      throw cannotCommit(e);
    }
  }

  private LoadException cannotCommit(SQLException cause) {
    return database.failure(
        "cannot commit to " + database.location(), cause, ErrorCode.TARGET_FAILED);
  }

  @Override
  public void close() {
    // First, since its locks would hold up the dropping of stages.
    main.close();
    side.close(!outcomeUnknown);
    dialect.ended();
  }
}
