package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.kit.sql.SqlTarget;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.postgresql.catalog.Inheritance;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Attribute;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.history.HistoryTables;
import dev.waybill.postgresql.history.PostgresHistory;
import dev.waybill.postgresql.migrate.HiddenTables;
import dev.waybill.postgresql.source.PostgresSource;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database as a target. */
public final class PostgresTarget extends SqlTarget {
  private final ConnectionSettings settings;
  private final LoadContext context;
  private final TableCatalog catalog = new TableCatalog();
  private final NativeTypes nativeTypes = new NativeTypes();
  private final Map<TableName, PgTable> described = new ConcurrentHashMap<>();
  private final PlannedTables planned = new PlannedTables();
  private LoadSessions sessions;

  /** Whether a transaction has taken the sessions over, and will close them. */
  private boolean handedOver;

  private @Nullable Publications publications;

  /** Null unless the load is a migration. */
  private @Nullable HiddenTables hidden;

  /** The table whose report says what concerns the whole load. */
  private @Nullable TableName firstPlanned;

  public PostgresTarget(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    this.sessions = new LoadSessions(settings, context);
  }

  /** Connects anew for a second attempt, but never while a transaction is open. */
  private synchronized LoadSessions sessions() {
    if (handedOver ? sessions.isClosed() : sessions.main().hasFailed()) {
      sessions = sessions.reopen();
      handedOver = false;
    }
    return sessions;
  }

  private synchronized Publications publications() {
    if (publications == null) {
      publications = sessions().read(LoadSessions.CANNOT_START, Publications::new);
    }
    return publications;
  }

  @Override
  public @Nullable String schemaOf(String table) {
    TableName name = new TableName(null, table);
    return sessions()
        .read(
            CopyDestination.cannotLoad(name),
            session -> {
              PgTable found = catalog.find(session, name);
              return found != null
                  ? found.schema()
                  : session.texts("SELECT coalesce(current_schema(), 'public')").get(0);
            });
  }

  @Override
  public int maxNameBytes() {
    return Sql.MAX_NAME_BYTES;
  }

  @Override
  public String dialect() {
    return NativeTypes.DIALECT;
  }

  @Override
  public String plainName(String name) {
    String plain = super.plainName(name).toLowerCase(Locale.ROOT);
    // Every table has system columns of these names.
    return plain.matches("[xc]min|[xc]max|ctid|tableoid") ? plain + "_" : plain;
  }

  @Override
  protected SchemaMigration planMigration(MigrationRequest request) {
    hidden = HiddenTables.start(request, this::sessions);
    return hidden.migration();
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return describeAll(List.of(name)).get(name);
  }

  @Override
  public Map<TableName, ExistingTable> describeAll(List<TableName> names) {
    return sessions()
        .read(
            names.size() == 1
                ? CopyDestination.cannotLoad(names.get(0))
                : LoadSessions.CANNOT_START,
            session -> {
              Map<TableName, ExistingTable> found = new HashMap<>();
              for (Map.Entry<TableName, PgTable> table :
                  catalog.findAll(session, names).entrySet()) {
                found.put(table.getKey(), describe(session, table.getKey(), table.getValue()));
              }
              return found;
            });
  }

  private ExistingTable describe(PgSession session, TableName name, PgTable table)
      throws SQLException {
    TableName spelled = new TableName(name.schema() == null ? null : table.schema(), table.name());
    described.put(spelled, table);
    List<ExistingColumn> columns = new ArrayList<>();
    for (Attribute column : table.columns()) {
      columns.add(
          new ExistingColumn(
              column.name(),
              column.typeName(),
              EnumLabels.held(session, column.type()),
              column.filling()));
    }
    return new ExistingTable(spelled, columns, TableCatalog.primaryKey(session, table));
  }

  @Override
  protected TablePlan planTable(TableRequest request, TableWork work) {
    Publications known = publications();
    return sessions()
        .read(
            CopyDestination.cannotLoad(request.name()),
            session -> withHistoryNotice(session, planTable(session, request, work, known), known));
  }

  private TablePlan planTable(
      PgSession session, TableRequest request, TableWork work, Publications known)
      throws SQLException {
    ExistingTable existing = request.existing();
    if (request.dropped() != null) {
      DroppedTable.requireDroppable(
          session, request.name(), requireNonNull(described.get(request.name())), context.loadId());
    }
    if (existing == null && hidden != null) {
      return planned.add(new MigratedTablePlan(session, request, hidden.migration(), nativeTypes));
    } else if (existing == null) {
      return planned.add(NewTablePlan.plan(session, request, catalog, nativeTypes, known));
    }
    PgTable table = requireNonNull(described.get(existing.name()));
    known.requireSubscribed(session, table);
    return planned.add(
        new ExistingTablePlan(
            session,
            request,
            work,
            Inheritance.among(session, table, described.values()),
            described.values(),
            context));
  }

  private TablePlan withHistoryNotice(PgSession session, TablePlan plan, Publications known)
      throws SQLException {
    if (firstPlanned == null) {
      firstPlanned = plan.request().name();
    }
    String notice =
        firstPlanned.equals(plan.request().name()) ? HistoryTables.notice(session, known) : null;
    return notice == null
        ? plan
        : new TablePlan(
            plan.request(),
            plan.columns(),
            plan.statements(),
            Stream.concat(plan.notices().stream(), Stream.of(notice)).toList());
  }

  @Override
  public List<TableName> childTables(TableName table) {
    return sessions()
        .read(
            CopyDestination.cannotLoad(table),
            session ->
                Inheritance.childTables(session, catalog.find(session, table), described.values()));
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return PostgresSource.openStored(settings, table, childTables(table), withChildren, context);
  }

  @Override
  protected HistoryLayout historyLayout() {
    return new PostgresHistory(
        this::sessions, catalog, publications(), described, planned.created());
  }

  @Override
  protected KeptTables keptTables(TableName table) {
    return hidden != null && hidden.migration().request().resumes()
        ? new MigratedKeptTables(table, hidden, this::sessions, planned)
        : new PostgresKeptTables(table, described.get(table), this::sessions, planned);
  }

  @Override
  protected synchronized DatabaseTransaction openTransaction() {
    DatabaseTransaction transaction = new PostgresTransaction(sessions(), planned, hidden);
    handedOver = true;
    return transaction;
  }

  @Override
  public synchronized void close() {
    if (!handedOver) {
      sessions.close();
    }
  }
}
