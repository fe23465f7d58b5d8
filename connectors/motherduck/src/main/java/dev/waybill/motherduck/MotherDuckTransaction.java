package dev.waybill.motherduck;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Place;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.View;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.duckdb.dialect.DuckDbPublishing;
import dev.waybill.duckdb.dialect.DuckDbTransaction;
import dev.waybill.motherduck.remote.RemoteParquet;
import dev.waybill.motherduck.service.Lease;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.motherduck.service.ServiceDatabase;
import dev.waybill.motherduck.service.StoreSecrets;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.scan.ScanQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * A load into the service. Rows are staged outside any transaction, since the service wants those
 * short; a single one then runs every step that a reader could notice.
 */
final class MotherDuckTransaction extends DuckDbTransaction {
  private final ServiceDatabase database;
  private final ServiceConnection service;
  private final StoreSecrets secrets;
  private final Function<TableRequest, TablePlan> planner;
  private final Lease lease;
  private final List<Runnable> publishing = new ArrayList<>();
  private boolean open;

  /** The database has Waybill's own tables. */
  MotherDuckTransaction(
      ServiceDatabase database, StoreSecrets secrets, Function<TableRequest, TablePlan> planner) {
    super(database.service(), database.catalog(), database.contents());
    this.database = database;
    this.secrets = secrets;
    this.planner = planner;
    service = database.service();
    lease = new Lease(database);
  }

  @Override
  public void start() {}

  @Override
  public boolean defersWrites() {
    return true;
  }

  @Override
  protected ServiceTable table(TablePlan plan) {
    return new ServiceTable(database, plan, lease);
  }

  @Override
  public void execute(String statement) {
    service.execute("USE " + DuckDbSql.identifier(database.catalog()));
    service.execute(statement);
  }

  @Override
  public void publish(Publication files) {
    StoreUrl store = files.store();
    if (store != null) {
      files.columns().forEach(RemoteParquet::requireReadable);
      secrets.offer(store, store.withKey(store.folderPrefix()).canonical());
    }
    if (files.kind() == Publication.Kind.TABLE) {
      publishTable(files);
    } else {
      View view =
          new View(
              SourceName.of(files.name().name(), "the files"),
              files.query(),
              files.columns(),
              files.comment());
      publishing.add(() -> addView(files.name(), view, Mode.REPLACE));
    }
  }

  private void publishTable(Publication files) {
    ServiceTable table = table(planner.apply(DuckDbPublishing.tableRequest(files)));
    table.plan().columns().forEach(DuckDbPublishing::requireSameType);
    ServiceStage stage = table.createStage();
    String columns = table.quote(table.columns());
    String select = "SELECT " + columns + " FROM ";
    try (ServiceWriter writer = stage.open(0);
        Closer closer = new Closer()) {
      if (files.store() != null) {
        writer.pull(
            select + DuckDbSql.enclose(files.query()),
            files.columns(),
            Place.somewhereIn("the files of " + files.name()));
      } else {
        writer.write(
            select
                + DuckDbSql.enclose(
                    ScanQuery.openStrictly(files.rows(), writer.connection(), closer)),
            false,
            OptionalLong::empty);
      }
    }
    DuckDbPublishing.requireAllRows(files, stage.count(table.session()));
    publishing.add(
        () -> {
          service.execute("DROP TABLE IF EXISTS " + table.name());
          table.create();
          DuckDbPublishing.requireAllRows(
              files, table.insert(columns, select + stage.name(), files.rowCount()));
        });
  }

  @Override
  public void beforeCommit() {
    service.execute("BEGIN");
    open = true;
  }

  @Override
  public void prepareCommit() {
    publishing.forEach(Runnable::run);
  }

  @Override
  public void commit() {
    open = false;
    service.uncancellable().execute("COMMIT");
  }

  @Override
  public CommitOutcome outcomeOf(LoadException failure) {
    return failure.code() == ErrorCode.CONFLICT
        ? CommitOutcome.NOT_COMMITTED
        : CommitOutcome.UNKNOWN;
  }

  @Override
  public String unknownOutcome(LoadException failure) {
    return "%s did not confirm the commit (%s); see waybill history before loading again"
        .formatted(database, failure.getMessage());
  }

  @Override
  public void rollBack() {
    if (open) {
      service.rollBack();
    }
  }

  @Override
  public void close(CommitOutcome outcome) {
    if (outcome == CommitOutcome.UNKNOWN) {
      lease.abandon();
    } else {
      lease.close();
    }
  }
}
