package dev.waybill.motherduck;

import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.duckdb.dialect.DuckDbDdl;
import dev.waybill.duckdb.dialect.DuckDbMergeDialect;
import dev.waybill.duckdb.dialect.DuckDbTable;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.motherduck.service.Lease;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.motherduck.service.ServiceDatabase;
import org.jspecify.annotations.Nullable;

/**
 * A planned table of the service. Other loads may change it until this one's transaction claims it.
 */
final class ServiceTable extends DuckDbTable {
  private final ServiceDatabase database;
  private final ServiceConnection service;
  private final Lease lease;

  ServiceTable(ServiceDatabase database, TablePlan plan, Lease lease) {
    super(database.service(), database.catalog(), plan);
    this.database = database;
    this.lease = lease;
    service = database.service();
  }

  @Override
  public Creation creation() {
    return Creation.COPY;
  }

  @Override
  public @Nullable StageTable writeDirectly(Runnable makeRoom) {
    return null;
  }

  @Override
  public ServiceStage createStage() {
    String stage = lease.newTable();
    service.execute(DuckDbDdl.createStage(stage, plan()));
    return new ServiceStage(database, this, stage);
  }

  @Override
  public void create() {
    if (session().count("duckdb_tables() WHERE " + inCatalog()) > 0) {
      throw SqlTable.changedMeanwhile(plan().request().name());
    }
    super.create();
  }

  /** An INSERT would round values to fit a column that someone has changed since. */
  @Override
  public void requireFits(StageTable stage) {
    String select = "SELECT " + quote(columns()) + " FROM ";
    if (!service.describe(select + name()).equals(service.describe(select + stage.name()))) {
      throw SqlTable.changedMeanwhile(plan().request().name());
    }
  }

  @Override
  public long deleteAll() {
    claim();
    session().execute("DELETE FROM " + name());
    return Stage.UNKNOWN;
  }

  @Override
  public long deleteWhere(String condition) {
    claim();
    super.deleteWhere(condition);
    return Stage.UNKNOWN;
  }

  @Override
  public void dropOld() {
    claim();
    super.dropOld();
  }

  /** Counts the table, as a statement's own count does not come back by both routes. */
  @Override
  public long insert(String columns, String query, long rows) {
    long before = session().count(name());
    super.insert(columns, query, rows);
    return session().count(name()) - before;
  }

  @Override
  public MergeDialect mergeDialect() {
    return new DuckDbMergeDialect(this) {
      @Override
      public void lock() {
        claim();
      }
    };
  }

  private void claim() {
    database.claimTable(plan().request().name());
  }
}
