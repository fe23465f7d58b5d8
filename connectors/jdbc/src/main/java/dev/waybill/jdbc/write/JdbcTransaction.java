package dev.waybill.jdbc.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Transaction;
import dev.waybill.jdbc.session.Database;
import dev.waybill.jdbc.session.Session;
import dev.waybill.jdbc.session.StageNames;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One load. Existing tables change in one transaction. New ones are created in it too where the
 * database allows; elsewhere they are {@link SideTables} until the commit.
 */
final class JdbcTransaction implements Transaction {
  private final TargetDialect dialect;
  private final Database database;
  private final Map<TableName, TableLoad> planned;
  private final Session main;
  private final SideTables side;
  private int stages;
  private boolean changesRows;
  private boolean outcomeUnknown;

  private JdbcTransaction(TargetDialect dialect, Map<TableName, TableLoad> planned, Session main) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.planned = planned;
    this.main = main;
    side = new SideTables(dialect);
  }

  static Transaction begin(TargetDialect dialect, Map<TableName, TableLoad> planned) {
    JdbcTransaction transaction =
        new JdbcTransaction(dialect, planned, dialect.database().open(Database.Access.WRITE));
    try {
      dialect.claim(transaction.main);
      dialect.begin(transaction.main);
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

  @Override
  public Stage stage(TablePlan plan) {
    TableLoad load = requireNonNull(planned.get(plan.request().name()));
    String stageName = StageNames.of(database.context().loadId(), ++stages);
    try {
      if (load.isNew() && !dialect.hasTransactionalDdl()) {
        return new JdbcStage(dialect, load, side.create(stageName, load), side.session(), side);
      }
      changesRows = true;
      if (load.isNew()) {
        String schema =
            load.name().schema() == null ? null : dialect.createSchema(main, load.name().schema());
        main.execute(Stream.ofNullable(schema).toList());
        main.execute(dialect.createTable(load.name(), load.columns(), load.request()));
      } else if (load.request().mode() == Mode.REPLACE) {
        main.execute("DELETE FROM " + database.quote(load.name()));
      }
      TableName into = load.name();
      if (!load.isNew() && load.request().inspected()) {
        into =
            dialect.hasTemporaryScratch()
                ? dialect.createScratch(main, stageName, load)
                : side.createScratch(stageName, load);
      }
      return new JdbcStage(dialect, load, into, main, null);
    } catch (SQLException e) {
      throw database.failure(load.cannotLoad(), e, ErrorCode.TARGET_FAILED);
    }
  }

  /** Runs a user's statement. */
  void execute(String sql) {
    changesRows = true;
    try (Statement statement = main.statement();
        Cancellation.Registration watch = main.watch(statement)) {
      dialect.runWhole(statement, sql);
    } catch (SQLException e) {
      throw database.failure("cannot run it", e, ErrorCode.INVALID_SQL);
    }
  }

  @Override
  public void commit() {
    main.ignoreCancellation();
    try {
      side.publish();
      if (changesRows) {
        main.connection().commit();
      }
      side.keepPublished();
    } catch (SQLException e) {
      if (database.classify(e) == ErrorCode.CONNECTION_FAILED) {
        outcomeUnknown = true;
        throw new LoadException(
            ErrorCode.COMMIT_UNKNOWN,
            "the connection to %s was lost during the commit, so the rows may or may not be there; look at the tables before you load again"
                .formatted(database.location()),
            e);
      }
      throw database.failure("cannot commit to " + database.location(), e, ErrorCode.TARGET_FAILED);
    }
  }

  @Override
  public void close() {
    // First, since its locks would hold up the dropping of stages.
    main.close();
    side.close(!outcomeUnknown);
    dialect.ended();
  }
}
