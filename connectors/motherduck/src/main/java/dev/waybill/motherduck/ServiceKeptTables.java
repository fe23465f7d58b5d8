package dev.waybill.motherduck;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.duckdb.dialect.DuckDbCatalog;
import dev.waybill.duckdb.dialect.DuckDbKeptTables;
import dev.waybill.duckdb.dialect.DuckDbSession;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.motherduck.service.Lease;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.motherduck.service.ServiceDatabase;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One table's kept splits in the service. A split is uploaded like any table's rows, and a short
 * transaction then adds it to the others.
 */
final class ServiceKeptTables extends DuckDbKeptTables {
  private final ServiceDatabase database;
  private final ServiceConnection service;
  private final SqlSession session;
  private final TableName table;
  private final Supplier<Lease> lease;

  /** The name under which the splits are claimed. It is stored, and other releases use it too. */
  private final String claim;

  ServiceKeptTables(ServiceDatabase database, TableName table, Supplier<Lease> lease) {
    super(database.catalog(), database.contents(), table, NewSqlTable.Creation.COPY);
    this.database = database;
    this.table = table;
    this.lease = lease;
    service = database.service();
    session = new DuckDbSession(service);
    claim = "parts " + DuckDbCatalog.key(table);
  }

  /** The claim lasts as long as the lease. */
  @Override
  public void claim() {
    Lease holder = lease.get();
    inTransaction(
        unused -> {
          if (!isAbandoned()) {
            throw new LoadException(
                ErrorCode.TARGET_LOCKED,
                "another load into table %s holds its kept parts; wait until it ends, or for %s minutes if it was killed"
                    .formatted(table, Lease.HOLD_MINUTES));
          }
          holder.hold(claim);
        });
  }

  @Override
  public boolean mayLoseClaim() {
    return true;
  }

  @Override
  public boolean isAbandoned() {
    return !Lease.isHeld(database, claim);
  }

  @Override
  public SqlSession reader() {
    return session;
  }

  @Override
  public SqlSession writer() {
    return session;
  }

  /** Of two such transactions for one table that overlap, only one commits. */
  @Override
  protected void inTransaction(Consumer<SqlSession> work) {
    service.execute("BEGIN");
    try {
      database.claim(claim);
      work.accept(session);
      service.uncancellable().execute("COMMIT");
    } catch (RuntimeException e) {
      service.rollBack();
      throw e;
    }
  }

  @Override
  public void drop(SqlSession transaction) {
    database.claim(claim);
    super.drop(transaction);
  }

  @Override
  public SplitWriter open(TablePlan plan, int split, NoteWriter notes) {
    ServiceStage uploaded = new ServiceTable(database, plan, lease.get()).createStage();
    return new ServiceWriter(uploaded, split) {
      @Override
      public Receipt finish(String note) {
        inTransaction(
            transaction -> {
              notes.write(transaction, note);
              transaction.execute(
                  "INSERT INTO %s FROM %s".formatted(stageName(plan), uploaded.name()));
            });
        service.execute("DROP TABLE " + uploaded.name());
        return super.finish(note);
      }
    };
  }

  @Override
  public StageTable stage(TablePlan plan) {
    return new ServiceStage(
        database, new ServiceTable(database, plan, lease.get()), stageName(plan));
  }
}
