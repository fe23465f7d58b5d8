package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.target.TablePlan;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.copy.SharedSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** One load: a transaction on the main connection, which publishes every table or none. */
final class PostgresTransaction implements OldTransaction {
  private static final String CANNOT_COMMIT = "cannot commit the load";

  private final LoadSessions lanes;
  private final Map<TableName, TableLoad> planned;
  private final Preparation preparation;
  private final int maxTables;
  private final StageNames stages = new StageNames();
  private final List<CopyStage> staged = new CopyOnWriteArrayList<>();
  private PgSession.Work<Boolean> recording = session -> false;
  private boolean mayBeCommitted;

  PostgresTransaction(
      LoadSessions lanes,
      Map<TableName, TableLoad> planned,
      Preparation preparation,
      int maxTables) {
    this.lanes = lanes;
    this.planned = planned;
    this.preparation = preparation;
    this.maxTables = maxTables;
    lanes.start();
    lanes.main().execute(LoadSessions.CANNOT_START, stages.lock());
  }

  @Override
  public int maxTables() {
    return maxTables;
  }

  @Override
  public List<TableName> prepare(List<TableName> tables) {
    return lanes
        .main()
        .call(LoadSessions.CANNOT_START, session -> preparation.run(session, tables));
  }

  /** The history is written last, when new tables have their names and its locks are brief. */
  void record(PgSession.Work<Boolean> writing) {
    recording = writing;
  }

  @Override
  public OldStage stage(TablePlan plan) {
    CopyStage stage = requireNonNull(planned.get(plan.request().name())).stage(lanes, stages);
    staged.add(stage);
    return stage;
  }

  /** Runs a user's statement. */
  void execute(String statement) {
    lanes
        .main()
        .call(
            "cannot run it",
            session -> {
              try {
                session.spoil();
                return session.execute(statement);
              } catch (SQLException e) {
                boolean wrongSql =
                    ServerErrors.is(e, "42", "3F", "0A", "2B", "25001")
                        && !ServerErrors.is(e, "42501");
                if (!wrongSql && !ServerErrors.meansBadData(e)) {
                  throw e;
                }
                throw new LoadException(
                    wrongSql ? ErrorCode.INVALID_SQL : ServerErrors.of("", e).code(),
                    ServerErrors.text(e),
                    e);
              }
            });
  }

  LoadSessions lanes() {
    return lanes;
  }

  /** Has the commit publish a stage that was filled beforehand. */
  void add(CopyStage stage) {
    staged.add(stage);
  }

  @Override
  public void commit() {
    SharedSession main = lanes.main();
    // Deferred constraints first: a sequence that was advanced does not roll back.
    main.execute(CANNOT_COMMIT, "SET CONSTRAINTS ALL IMMEDIATE");
    for (CopyStage stage : staged) {
      main.call(
          stage.table.action(),
          session -> {
            stage.publish(session);
            return true;
          });
    }
    main.call(PostgresHistory.CANNOT_WRITE, recording);
    PendingCommit pending =
        main.call(
            CANNOT_COMMIT,
            session -> {
              stages.dropSchema(session);
              return PendingCommit.of(session);
            });
    main.ignoreCancellation();
    mayBeCommitted = true;
    try {
      main.call(CANNOT_COMMIT, PgSession::commit);
    } catch (LoadException e) {
      // Even an error is no proof: a server that crashes may have written the commit first.
      lanes.close();
      if (!pending.tookEffect(lanes::connect, main.context().cancellation(), e)) {
        mayBeCommitted = false;
        throw e;
      }
    }
  }

  @Override
  public void close() {
    lanes.close();
    if (!mayBeCommitted && stages.any()) {
      try (PgSession session = lanes.connect()) {
        stages.discard(session);
      } catch (SQLException | LoadException ignored) {
        // The next load sweeps them.
      }
    }
  }
}
