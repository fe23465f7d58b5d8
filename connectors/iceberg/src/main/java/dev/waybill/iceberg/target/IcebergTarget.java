package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.query.QuerySource;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.source.IcebergSource;
import dev.waybill.kit.file.FileTarget;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.HistoryStore;
import dev.waybill.kit.file.resume.KeptFolders;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.QueryNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;

/** A REST catalog as a target. Each table of a load gets one snapshot. */
public final class IcebergTarget extends FileTarget<IcebergDesign> {
  private final TargetRequest request;
  private final LoadContext context;
  private final IcebergAddress address;
  private final IcebergFailures failures;

  private final RestCatalog catalog;
  private final Map<TableName, Optional<BaseTable>> found = new ConcurrentHashMap<>();

  private IcebergTarget(IcebergAddress address, TargetRequest request, LoadContext context) {
    super(context);
    this.address = address;
    this.request = request;
    this.context = context;
    failures = new IcebergFailures(address, ErrorCode.TARGET_FAILED);

    catalog = new RestCatalog(address, failures, context);
  }

  public static IcebergTarget open(TargetRequest request, LoadContext context) {
    IcebergAddress address = new IcebergAddress(request.location(), System.getenv());
    address.requireCatalog();
    IcebergTarget target = new IcebergTarget(address, request, context);
    try {
      // Before the source is opened, which may be this table: rows that come between must not go.
      String name = request.table();
      if (request.mode() != Mode.APPEND && name != null) {
        target.table(TableName.parse(name));
      }
      if (request.writable()) {
        target.sweepKeptSplits();
      }
    } catch (RuntimeException e) {
      target.close();
      throw e;
    }
    return target;
  }

  /** The load's query, which may name the catalog's tables after FROM or JOIN. */
  @Override
  public Source openQuery(SourceRequest query) {
    String sql = requireNonNull(query.selection().query());
    // Looking for them takes a listing of the catalog, which a query of files can do without.
    return QueryNames.in(sql, DuckDb.of(context)).readsTables()
        ? IcebergSource.open(
            request.location(), query.selection(), null, query.fileOptions(), context)
        : new QuerySource(sql, null, query.fileOptions(), context);
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return IcebergSource.open(
        request.location(),
        new TableSelection(List.of(table.toString()), List.of(), null, null),
        null,
        FileOptions.DEFAULT,
        context);
  }

  @Override
  public String schemaOf(String table) {
    return address.namespace();
  }

  @Override
  public TableName localName(TableName name) {
    return address.namespace().equals(name.schema()) ? new TableName(null, name.name()) : name;
  }

  private @Nullable BaseTable table(TableName name) {
    return found
        .computeIfAbsent(
            localName(name),
            key ->
                failures.during(
                    "look up table " + name, () -> Optional.ofNullable(catalog.load(name))))
        .orElse(null);
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    BaseTable table = table(name);
    if (table == null || Placeholder.is(table)) {
      return null;
    }
    return new ExistingTable(
        localName(name),
        table.schema().columns().stream()
            .map(
                field ->
                    new ExistingColumn(
                        field.name(),
                        IcebergTypes.name(field.type()),
                        IcebergTypes.read(field.type()),
                        ExistingColumn.Filling.of(
                            field.isOptional(), field.writeDefault() != null, false)))
            .toList());
  }

  @Override
  protected IcebergDesign design(TableRequest wanted) {
    return failures.during(
        "plan table " + wanted.name(),
        () ->
            new IcebergDesign(wanted, table(wanted.name()), request.outputOptions().partitionBy()));
  }

  @Override
  protected PendingCommit<IcebergDesign> startCommit(List<IcebergDesign> tables) {
    return new CatalogCommit(catalog, address, failures, request, context);
  }

  /** Beside the scratch folders, as a new table has no folder until it is staged. */
  @Override
  protected KeptFolders keptFolders() {
    String owner = DigestText.digest(System.getProperty("user.name") + " " + address.identity());
    return new KeptFolders(
        Disk.parent(context.scratch().get()),
        ".waybill-kept-" + owner + "-",
        table -> catalog.tableId(table).toString());
  }

  @Override
  protected HistoryStore historyStore() {
    return new HistoryStore() {
      @Override
      public List<HistoryStore.Waybill> waybills(@Nullable String loadId, int limit) {
        return HistoryStore.ofEachTable(
            failures.during("list the tables", () -> catalog.tables(catalog.namespaces())),
            table -> waybillsOf(table, loadId),
            context);
      }

      @Override
      public @Nullable TableState state(TableName name) {
        BaseTable table = table(name);
        return table == null ? null : SnapshotHistory.state(table, localName(name));
      }

      @Override
      public boolean isKeptInTables() {
        return true;
      }
    };
  }

  private List<HistoryStore.Waybill> waybillsOf(TableName name, @Nullable String loadId) {
    try {
      BaseTable table = catalog.load(name);
      return table == null ? List.of() : SnapshotHistory.waybills(table, loadId);
    } catch (ForbiddenException e) {
      // This user has not loaded into it.
      return List.of();
    } catch (RuntimeException e) {
      throw failures.explain("read the history of table " + name, e);
    }
  }

  @Override
  protected void disconnect() {
    catalog.close();
  }
}
