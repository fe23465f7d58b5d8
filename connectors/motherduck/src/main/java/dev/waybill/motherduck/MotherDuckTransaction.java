package dev.waybill.motherduck;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TablePlan;
import dev.waybill.duckdb.DuckDbCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load into the service. Rows are staged outside any transaction, since the service wants those
 * short; {@link #commit} then runs every step that a reader could notice in a single one.
 */
final class MotherDuckTransaction implements OldTransaction {
  private static final String CLAIMS = "claims";

  private final Database database;
  private final ServiceConnection service;
  private final LoadContext context;
  private final Lease lease;
  private final List<MotherDuckStage> stages = new ArrayList<>();
  private final List<Runnable> steps = new ArrayList<>();
  private final Set<String> claims = new TreeSet<>();
  private @Nullable HistoryEntry entry;
  private boolean outcomeUnknown;

  MotherDuckTransaction(Database database, LoadContext context) {
    this.database = database;
    this.context = context;
    service = database.service();
    prepare(database);
    lease = new Lease(database);
  }

  /** Makes the database and Waybill's own tables, where they are missing. */
  static void prepare(Database database) {
    ServiceConnection service = database.service();
    database.createIfMissing();
    if (!Stream.of("loads", "states", Lease.TABLE, CLAIMS)
        .allMatch(
            name -> database.contents().has(new TableName(TableSelection.OWN_SCHEMA, name)))) {
      database.history().definition().forEach(statement -> createOwn(service, statement));
      createOwn(service, Lease.definition(database));
      createOwn(
          service,
          "CREATE TABLE IF NOT EXISTS %s (name VARCHAR PRIMARY KEY, load_id VARCHAR)"
              .formatted(database.ownTable(CLAIMS)));
    }
  }

  private static void createOwn(ServiceConnection service, String statement) {
    try {
      service.execute(statement);
    } catch (LoadException e) {
      if (e.code() != ErrorCode.CONFLICT) {
        throw e;
      }
      // Another first load was making the same.
      service.execute(statement);
    }
  }

  @Override
  public MotherDuckStage stage(TablePlan plan) {
    MotherDuckStage stage = new MotherDuckStage(database, plan, lease.newTable(), context);
    stage.create();
    add(stage, plan);
    return stage;
  }

  /** Has the commit publish a stage. */
  void add(MotherDuckStage stage, TablePlan plan) {
    stages.add(stage);
    steps.add(stage::publish);
    if (plan.request().mode() == Mode.REPLACE || plan.request().mode() == Mode.MERGE) {
      claim(plan.request().name());
    }
  }

  /** Adds a step to the commit, which must not overlap with another that has the same claim. */
  void add(String claim, Runnable step) {
    claims.add(claim);
    steps.add(step);
  }

  /** Adds a statement to those of the commit. */
  void add(String statement) {
    steps.add(() -> service.execute(statement));
  }

  void record(HistoryEntry recorded) {
    entry = recorded;
    recorded.states().forEach(state -> claim(state.table()));
    if (!recorded.loadId().equals(context.loadId())) {
      claims.add("load " + recorded.loadId());
    }
  }

  /**
   * DuckDB lets two transactions add rows that contradict each other. So those that must not
   * overlap each write the same row of {@code _waybill.claims}, which only one of them can commit.
   */
  private void claim(TableName table) {
    claims.add("table " + DuckDbCatalog.key(table));
  }

  @Override
  public void commit() {
    service.execute("BEGIN");
    try {
      claims.forEach(claim -> writeClaim(database, claim, context));
      if (entry != null) {
        database.history().requireFirst(entry, service);
        database.history().record(entry, service);
      }
      steps.forEach(Runnable::run);
    } catch (RuntimeException e) {
      service.rollBack();
      throw e;
    }
    try {
      service.uncancellable().execute("COMMIT");
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CONFLICT) {
        throw e;
      }
      outcomeUnknown = true;
      throw new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "%s did not confirm the commit (%s); see waybill history before loading again"
              .formatted(database, e.getMessage()),
          e);
    }
  }

  static void writeClaim(Database database, String claim, LoadContext context) {
    database
        .service()
        .execute(
            "INSERT INTO %s VALUES (%s, %s) ON CONFLICT (name) DO UPDATE SET load_id = excluded.load_id"
                .formatted(database.ownTable(CLAIMS), literal(claim), literal(context.loadId())));
  }

  @Override
  public void close() {
    stages.forEach(MotherDuckStage::close);
    if (outcomeUnknown) {
      lease.abandon();
    } else {
      lease.close();
    }
  }
}
