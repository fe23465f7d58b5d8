package dev.waybill.motherduck;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Publisher;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.duckdb.dialect.DuckDbHistory;
import dev.waybill.duckdb.dialect.DuckDbPublishing;
import dev.waybill.duckdb.dialect.DuckDbSession;
import dev.waybill.kit.sql.SqlTarget;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.motherduck.remote.RemoteFiles;
import dev.waybill.motherduck.service.Lease;
import dev.waybill.motherduck.service.ServiceDatabase;
import dev.waybill.motherduck.service.StoreSecrets;
import dev.waybill.motherduck.service.TransportTypes;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A database of the service as a target. Its tables are planned as those of a DuckDB file. */
final class MotherDuckTarget extends SqlTarget implements Publisher {
  private final ServiceDatabase database;
  private final StoreSecrets secrets;
  private final Function<TableName, Source> tables;
  private final LoadContext context;

  /** Holds the claims of a load with {@code --resume}. */
  private @Nullable Lease keeping;

  /** Takes over the database. {@code tables} opens one of its tables as a source. */
  MotherDuckTarget(
      ServiceDatabase database,
      boolean sendsCredentials,
      Function<TableName, Source> tables,
      LoadContext context) {
    this.database = database;
    this.tables = tables;
    this.context = context;
    secrets = new StoreSecrets(database, sendsCredentials, context.cancellation());
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return database.contents().describe(name);
  }

  @Override
  public boolean isKnownOnlyByReading(TableName name) {
    return kindOf(name) == Publication.Kind.VIEW;
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return tables.apply(table);
  }

  @Override
  public Source openRemote(SourceRequest request) {

    return new RemoteFiles(request, database.service(), secrets);
  }

  @Override
  protected TablePlan planTable(TableRequest request, TableWork work) {
    TablePlan plan =
        database
            .contents()
            .plan(
                new TableRequest(
                    request.name(),
                    new TableDefinition(
                        request.columns().stream()
                            .map(column -> column.withType(TransportTypes.portable(column.type())))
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
                                    TransportTypes.portable(change.type())))
                        .toList(),
                    request.inspected()),
                context.timeZone());
    List<ColumnMapping> mappings = new ArrayList<>();
    List<String> notices = new ArrayList<>(plan.notices());
    for (ColumnMapping column : plan.columns()) {
      DataType given = request.columns().get(mappings.size()).type();
      DataType stored = column.delivered();
      if (!TransportTypes.portable(stored).equals(stored)) {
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
  protected DatabaseTransaction openTransaction() {
    database.prepareForLoads();
    return new MotherDuckTransaction(database, secrets, this::plan);
  }

  @Override
  protected KeptTables keptTables(TableName table) {
    database.prepareForLoads();
    return new ServiceKeptTables(database, table, this::keeping);
  }

  private Lease keeping() {
    if (keeping == null) {
      keeping = new Lease(database);
    }
    return keeping;
  }

  @Override
  protected HistoryLayout historyLayout() {
    return new DuckDbHistory(database::catalog, database.contents()) {
      @Override
      public SqlSession reader() {
        return new DuckDbSession(database.service());
      }

      @Override
      public SqlSession writer() {
        return reader();
      }

      @Override
      protected void reserve(SqlSession transaction, HistoryEntry entry) {
        entry.states().forEach(state -> database.claimTable(state.table()));
        if (!entry.loadId().equals(context.loadId())) {
          database.claim("load " + entry.loadId());
        }
      }
    };
  }

  @Override
  public Publisher publisher() {
    return this;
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
  public void close() {
    if (keeping != null) {
      keeping.close();
    }
    database.close();
  }
}
