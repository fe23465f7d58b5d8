package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.HistoryKeeper;
import dev.waybill.api.legacy.InheritanceTarget;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.PartKeeper;
import dev.waybill.api.legacy.SqlRunner;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.postgresql.catalog.Inheritance;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.source.PostgresSource;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database as a target. */
public final class PostgresTarget
    implements PartKeeper, SqlRunner, HistoryKeeper, InheritanceTarget {
  private final ConnectionSettings settings;
  private final LoadContext context;
  private final TableCatalog catalog = new TableCatalog();
  private final NativeTypes nativeTypes = new NativeTypes();
  private final Map<TableName, PgTable> described = new ConcurrentHashMap<>();
  private final Map<TableName, TableLoad> planned = new ConcurrentHashMap<>();
  private final Preparation preparation = new Preparation();
  private final PostgresHistory history = new PostgresHistory(catalog, described);

  private final List<Long> claims = new ArrayList<>();
  private LoadSessions lanes;

  /** Whether a transaction has taken the lanes over, and will close them. */
  private boolean handedOver;

  private volatile @Nullable Publications publications;

  /** The table whose report says what concerns the whole load. */
  private @Nullable TableName firstPlanned;

  public PostgresTarget(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    this.lanes = new LoadSessions(settings, context);
  }

  /** Connects anew for a second attempt. */
  private synchronized LoadSessions lanes() {
    if (lanes.main().hasFailed()) {
      lanes.close();
      lanes = new LoadSessions(settings, context);
      handedOver = false;
      lanes.read(
          LoadSessions.CANNOT_START,
          session -> {
            session.claim(claims);
            return true;
          });
    }
    return lanes;
  }

  private Publications publications(PgSession session) throws SQLException {
    Publications known = publications;
    if (known == null) {
      known = new Publications(session);
      publications = known;
    }
    return known;
  }

  @Override
  public @Nullable String schemaOf(String table) {
    TableName name = new TableName(null, table);
    return lanes()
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
  public @Nullable ExistingTable describe(TableName name) {
    PgTable table =
        lanes()
            .read(
                CopyDestination.cannotLoad(name),
                session -> Optional.ofNullable(catalog.find(session, name)))
            .orElse(null);
    if (table == null) {
      return null;
    }
    TableName spelled = new TableName(name.schema() == null ? null : table.schema(), table.name());
    described.put(spelled, table);
    return new ExistingTable(
        spelled,
        table.columns().stream()
            .map(
                column ->
                    new ExistingColumn(
                        column.name(),
                        column.typeName(),
                        PostgresTypes.held(column.type()),
                        column.filling()))
            .toList(),
        lanes()
            .read(
                CopyDestination.cannotLoad(name),
                session -> TableCatalog.primaryKey(session, table)));
  }

  @Override
  public TablePlan plan(TableRequest request) {
    return lanes()
        .read(
            CopyDestination.cannotLoad(request.name()),
            session -> withHistoryNotice(session, plan(session, request)));
  }

  private TablePlan withHistoryNotice(PgSession session, TablePlan plan) throws SQLException {
    if (firstPlanned == null) {
      firstPlanned = plan.request().name();
    }
    String notice =
        firstPlanned.equals(plan.request().name())
            ? HistoryTables.notice(session, publications(session))
            : null;
    return notice == null
        ? plan
        : new TablePlan(
            plan.request(),
            plan.columns(),
            plan.statements(),
            Stream.concat(plan.notices().stream(), Stream.of(notice)).toList());
  }

  private TablePlan plan(PgSession session, TableRequest request) throws SQLException {
    ExistingTable existing = request.existing();
    if (existing == null) {
      TableLoad load =
          NewTableLoad.plan(session, request, nativeTypes, publications(session), context);
      planned.put(request.name(), load);
      return load.plan();
    }
    publications(session)
        .requireSubscribed(session, requireNonNull(described.get(existing.name())));
    ColumnChanges changes =
        new ColumnChanges(
            session,
            request,
            Inheritance.among(
                session, requireNonNull(described.get(existing.name())), described.values()),
            context.loadId());
    TableLoad load =
        request.mode() == Mode.MERGE
            ? new MergeLoad(session, request, changes.relation(), context)
            : new ExistingTableLoad(
                session, request, changes.relation(), described.values(), context);
    planned.put(request.name(), load);
    return preparation.add(load, changes);
  }

  @Override
  public List<TableName> childTables(TableName table) {
    return lanes()
        .read(
            CopyDestination.cannotLoad(table),
            session ->
                Inheritance.childTables(session, catalog.find(session, table), described.values()));
  }

  @Override
  public Source openStored(TableName table, List<TableName> withChildren) {
    return PostgresSource.openStored(settings, table, childTables(table), withChildren, context);
  }

  @Override
  public void requireHistory() {
    lanes()
        .read(
            PostgresHistory.CANNOT_READ,
            session -> HistoryTables.require(session, publications(session)));
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    return lanes()
        .read(PostgresHistory.CANNOT_READ, session -> history.waybills(session, loadId, limit));
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return lanes()
        .read(PostgresHistory.CANNOT_READ, session -> history.state(session, table))
        .orElse(null);
  }

  @Override
  public void record(OldTransaction transaction, HistoryEntry entry) {
    List<TableName> created =
        planned.values().stream().flatMap(load -> load.created().stream()).toList();
    ((PostgresTransaction) transaction)
        .record(session -> history.record(session, entry, created, publications(session)));
  }

  @Override
  public synchronized KeptParts claim(TableName table) {
    KeptTables kept =
        lanes()
            .read(
                CopyDestination.cannotLoad(table),
                session -> KeptTables.of(session, table, described.get(table)));
    KeptParts parts =
        new PostgresParts(table, kept, this::lanes, () -> requireNonNull(planned.get(table)));
    claims.add(kept.key());
    return parts;
  }

  @Override
  public void discardParts(OldTransaction transaction, List<TableName> tables) {
    SharedSession main = ((PostgresTransaction) transaction).lanes().main();
    if (main.call(LoadSessions.CANNOT_START, KeptTables::any)) {
      for (TableName table : tables) {
        main.call(
            CopyDestination.cannotLoad(table),
            session ->
                KeptTables.of(session, table, described.get(table)).dropUnlessClaimed(session));
      }
    }
  }

  @Override
  public synchronized OldTransaction begin() {
    // With foreign keys the order of the tables decides the outcome, so it must not be chance.
    boolean ordered =
        described.values().stream().anyMatch(table -> table.has(PgTable.Trait.FOREIGN_KEYS));
    OldTransaction transaction =
        new PostgresTransaction(lanes(), planned, preparation, ordered ? 1 : context.jobs());
    handedOver = true;
    return transaction;
  }

  @Override
  public void execute(OldTransaction transaction, String statement) {
    ((PostgresTransaction) transaction).execute(statement);
  }

  @Override
  public synchronized void close() {
    if (!handedOver) {
      lanes.close();
    }
  }
}
