package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;

/** One load into a catalog: data files first, and then the snapshots that list them. */
final class IcebergTransaction implements OldTransaction {
  private record Staged(
      IcebergDesign design, @Nullable BaseTransaction created, IcebergStage stage) {}

  private final RestCatalog catalog;
  private final IcebergFailures failures;
  private final Map<TableName, IcebergDesign> designs;
  private final TargetRequest request;
  private final LoadContext context;
  private final CatalogCommit commit;
  private final int maxTables;
  private final List<Staged> tables = new CopyOnWriteArrayList<>();
  private final List<Namespace> madeNamespaces = new ArrayList<>();
  private @Nullable HistoryEntry entry;

  IcebergTransaction(
      RestCatalog catalog,
      IcebergAddress address,
      IcebergFailures failures,
      Map<TableName, IcebergDesign> designs,
      TargetRequest request,
      LoadContext context) {
    this.catalog = catalog;
    this.failures = failures;
    this.designs = designs;
    this.request = request;
    this.context = context;
    commit = new CatalogCommit(catalog, address, failures, context.cancellation());
    maxTables =
        ParquetWriter.fitThreads(
            DuckDb.of(context),
            designs.values().stream().anyMatch(design -> !design.partitionKeys().isEmpty()));
  }

  @Override
  public int maxTables() {
    return maxTables;
  }

  @Override
  public IcebergStage stage(TablePlan plan) {
    IcebergDesign design = requireNonNull(designs.get(plan.request().name()));
    BaseTransaction created =
        design.existing() != null || design.placeholder() != null
            ? null
            : failures.during("create table " + plan.request().name(), () -> stageTable(design));
    Table table = created != null ? created.table() : inCatalog(design);
    IcebergLayout layout =
        IcebergLayout.of(table, design.existing() == null ? table.schema() : design.schema());
    IcebergStage stage =
        new IcebergStage(
            plan,
            layout,
            StoreIo.of(table),
            request.outputOptions(),
            DuckDb.of(context),
            () ->
                failures.during(
                    "count the rows of table " + plan.request().name(), () -> LiveRows.of(table)));
    tables.add(new Staged(design, created, stage));
    return stage;
  }

  /** The table that is there, or what its placeholder will become. */
  private Table inCatalog(IcebergDesign design) {
    BaseTable placeholder = design.placeholder();
    return placeholder == null
        ? requireNonNull(design.existing())
        : failures.during(
            "create table " + design.request().name(),
            () ->
                Placeholder.redefine(
                        (BaseTransaction) placeholder.newTransaction(),
                        design.schema(),
                        design.spec(),
                        design.properties())
                    .table());
  }

  private synchronized BaseTransaction stageTable(IcebergDesign design) {
    madeNamespaces.addAll(catalog.makeNamespace(design.request().name()));
    return catalog.stageTable(
        design.request().name(), design.schema(), design.spec(), design.properties());
  }

  void record(HistoryEntry history) {
    entry = history;
  }

  @Override
  public void commit() {
    try {
      List<CatalogCommit.Entry> entries = new ArrayList<>();
      for (Staged table : tables) {
        // The last table has the waybill, so a load is in the history only once all of it is there.
        Map<String, String> summary = summary(entries.size() == tables.size() - 1);
        entries.add(
            new CatalogCommit.Entry(
                new IcebergUpdate(table.design(), table.stage().place(), summary, entry),
                table.created()));
      }
      commit.run(entries);
    } catch (RuntimeException e) {
      throw failures.explain("commit", e);
    }
  }

  private Map<String, String> summary(boolean withWaybill) {
    Map<String, String> summary = new HashMap<>();
    summary.put("engine-name", "waybill");
    if (request.lake().author() != null) {
      summary.put("author", request.lake().author());
    }
    if (request.lake().message() != null) {
      summary.put("message", request.lake().message());
    }
    if (entry != null) {
      summary.put(SnapshotHistory.LOAD_ID, entry.loadId());
      if (withWaybill) {
        summary.put(SnapshotHistory.WAYBILL, entry.waybill());
      }
    }
    return summary;
  }

  @Override
  public @Nullable Long snapshot() {
    return commit.snapshot();
  }

  @Override
  public void close() {
    boolean published = false;
    for (Staged table : tables) {
      if (commit.keepsFiles(table.design().request().name())) {
        published = true;
      } else {
        table.stage().discard();
      }
      table.stage().close();
    }
    try {
      for (int i = madeNamespaces.size() - 1; i >= 0 && !published; i--) {
        catalog.drop(madeNamespaces.get(i));
      }
    } catch (RuntimeException e) {
      // Another writer has put something there, or the catalog is out of reach.
    }
  }
}
