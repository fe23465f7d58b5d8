package dev.waybill.motherduck;

import static dev.waybill.sql.DuckDbSql.enclose;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Place;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.legacy.FilePublisher;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.PartKeeper;
import dev.waybill.api.legacy.RemoteReader;
import dev.waybill.api.legacy.SqlRunner;
import dev.waybill.api.legacy.ViewHolder;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.View;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.duckdb.DuckDbPublishing;
import dev.waybill.duckdb.DuckDbTables;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.scan.ScanQuery;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database of the service as a target. Its tables are planned as those of a DuckDB file. */
final class MotherDuckTarget
    implements PartKeeper, SqlRunner, ViewHolder, FilePublisher, RemoteReader {
  private final Database database;
  private final StoreSecrets secrets;
  private final LoadContext context;

  /** Holds the claims of a load with {@code --resume}. */
  private @Nullable Lease keeping;

  MotherDuckTarget(Database database, boolean sendsCredentials, LoadContext context) {
    this.database = database;
    this.context = context;
    secrets = new StoreSecrets(database, sendsCredentials, context.cancellation());
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return database.contents().describe(name);
  }

  @Override
  public TablePlan plan(TableRequest request) {
    TablePlan plan =
        database
            .contents()
            .plan(
                new TableRequest(
                    request.name(),
                    new TableDefinition(
                        request.columns().stream()
                            .map(column -> column.withType(Carriers.portable(column.type())))
                            .toList(),
                        request.primaryKey(),
                        request.comment()),
                    request.write(),
                    request.existing(),
                    request.changes().stream()
                        .map(
                            change ->
                                new ColumnChange(
                                    change.kind(),
                                    change.column(),
                                    Carriers.portable(change.type())))
                        .toList(),
                    request.inspected()),
                context.timeZone());
    List<ColumnMapping> mappings = new ArrayList<>();
    List<String> notices = new ArrayList<>(plan.notices());
    for (ColumnMapping column : plan.columns()) {
      DataType given = request.columns().get(mappings.size()).type();
      DataType stored = column.delivered();
      if (!Carriers.portable(stored).equals(stored)) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "column %s of table %s holds a UNION or VARIANT, which cannot be sent to MotherDuck exactly; load it into a JSON column"
                .formatted(Texts.quote(column.name()), request.name()));
      }
      if (request.existing() == null && !given.equals(column.sourceType())) {
        notices.add(
            "column %s holds its UNION or VARIANT values as JSON"
                .formatted(Texts.quote(column.name())));
      }
      mappings.add(
          new ColumnMapping(
              column.name(), given, column.typeName(), stored, Fidelity.of(given, stored)));
    }
    return new TablePlan(plan.request(), mappings, plan.statements(), notices);
  }

  @Override
  public OldTransaction begin() {
    return new MotherDuckTransaction(database, context);
  }

  @Override
  public void execute(OldTransaction transaction, String statement) {
    MotherDuckTransaction steps = (MotherDuckTransaction) transaction;
    steps.add("USE " + DuckDbSql.identifier(database.catalog()));
    steps.add(statement);
  }

  @Override
  public KeptParts claim(TableName table) {
    if (keeping == null) {
      MotherDuckTransaction.prepare(database);
      keeping = new Lease(database);
    }
    return new MotherDuckParts(database, table, keeping, context);
  }

  @Override
  public void discardParts(OldTransaction transaction, List<TableName> tables) {
    tables.forEach(
        table -> MotherDuckParts.discard(database, table, (MotherDuckTransaction) transaction));
  }

  @Override
  public void addView(OldTransaction transaction, TableName name, View view, Mode mode) {
    database.contents().requireRoomForView(name, mode);
    DuckDbTables.view(database.catalog(), name, view)
        .forEach(((MotherDuckTransaction) transaction)::add);
  }

  @Override
  public Source openRemote(SourceRequest request) {
    RemoteFiles.requireReachable(request);
    return new RemoteFiles(request, database.service(), secrets);
  }

  @Override
  public Publication.@Nullable Kind kindOf(TableName name) {
    return database.contents().kindOf(name);
  }

  @Override
  public long rowsOf(TableName name) {
    return DuckDbPublishing.rowsOf(DuckDbSql.table(database.catalog(), name), database.service());
  }

  @Override
  public String identity() {
    return database.identity();
  }

  @Override
  public void publish(OldTransaction transaction, Publication files) {
    StoreUrl store = files.store();
    if (store != null) {
      files.columns().forEach(RemoteParquet::requireReadable);
      secrets.offer(store, store.withKey(store.folderPrefix()).canonical());
    }
    if (files.kind() == Publication.Kind.TABLE) {
      publishTable((MotherDuckTransaction) transaction, files);
    } else {
      SourceName name = SourceName.of(files.name().name(), "the files");
      addView(
          transaction,
          files.name(),
          new View(name, files.query(), files.columns(), files.comment()),
          Mode.REPLACE);
    }
  }

  private void publishTable(MotherDuckTransaction transaction, Publication files) {
    TablePlan plan = plan(DuckDbPublishing.tableRequest(files));
    plan.columns().forEach(DuckDbPublishing::requireSameType);
    transaction.add("DROP TABLE IF EXISTS " + DuckDbSql.table(database.catalog(), files.name()));
    MotherDuckStage stage = transaction.stage(plan);
    String select =
        "SELECT "
            + DuckDbSql.identifiers(files.columns().stream().map(Column::name).toList())
            + " FROM ";
    if (files.store() != null) {
      stage.pull(
          select + enclose(files.query()),
          files.columns(),
          Place.somewhereIn("the files of " + files.name()));
    } else {
      try (Closer closer = new Closer()) {
        stage.write(
            select + enclose(ScanQuery.openStrictly(files.rows(), stage.connection(), closer)),
            false);
      }
    }
    DuckDbPublishing.requireAllRows(files, stage.seal(List.of()));
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    return database.exists()
        ? database.history().waybills(loadId, limit, database.service())
        : List.of();
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return database.exists() ? database.history().state(table, database.service()) : null;
  }

  @Override
  public void record(OldTransaction transaction, HistoryEntry entry) {
    ((MotherDuckTransaction) transaction).record(entry);
  }

  @Override
  public void close() {
    if (keeping != null) {
      keeping.close();
    }
    database.close();
  }
}
