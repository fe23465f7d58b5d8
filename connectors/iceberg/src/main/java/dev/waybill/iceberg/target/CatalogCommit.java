package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TableRequest;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.kit.file.commit.CommitReply;
import dev.waybill.kit.file.commit.Commits;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.table.TableUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/**
 * One load into a catalog: a snapshot for each table, in one request where the catalog takes that.
 */
final class CatalogCommit implements PendingCommit<IcebergDesign> {
  private final RestCatalog catalog;
  private final IcebergAddress address;
  private final IcebergFailures failures;
  private final TargetRequest request;
  private final LoadContext context;
  private final List<IcebergUpdate> updates = new CopyOnWriteArrayList<>();
  private final List<Namespace> madeNamespaces = new ArrayList<>();
  private final List<SnapshotDraft> drafts = new ArrayList<>();
  private final SnapshotRequest together;

  CatalogCommit(
      RestCatalog catalog,
      IcebergAddress address,
      IcebergFailures failures,
      TargetRequest request,
      LoadContext context) {
    this.catalog = catalog;
    this.address = address;
    this.failures = failures;
    this.request = request;
    this.context = context;
    together = new SnapshotRequest(drafts, catalog, address, failures, context.cancellation());
  }

  @Override
  public String targetName() {
    return address.toString();
  }

  @Override
  public TableUpdate update(IcebergDesign design) {
    return failures.during(
        "create table " + design.request().name(),
        () -> {
          BaseTransaction created =
              design.existing() == null && design.placeholder() == null ? stageTable(design) : null;
          Table table = created != null ? created.table() : inCatalog(design);
          IcebergUpdate update =
              new IcebergUpdate(design, created, table, request.outputOptions(), failures, context);
          updates.add(update);
          return update;
        });
  }

  @Override
  public void touch(TableName table) {
    TableRequest nothing =
        TableRequest.create(table, new TableDefinition(List.of(), List.of(), null));
    update(
        failures.during(
            "plan table " + table,
            () -> new IcebergDesign(nothing, catalog.load(table), List.of())));
  }

  /** The table that is there, or what its placeholder will become. */
  private static Table inCatalog(IcebergDesign design) {
    BaseTable placeholder = design.placeholder();
    return placeholder == null
        ? requireNonNull(design.existing())
        : Placeholder.redefine(
                (BaseTransaction) placeholder.newTransaction(),
                design.schema(),
                design.spec(),
                design.properties())
            .table();
  }

  private synchronized BaseTransaction stageTable(IcebergDesign design) {
    madeNamespaces.addAll(catalog.makeNamespace(design.request().name()));
    return catalog.stageTable(
        design.request().name(), design.schema(), design.spec(), design.properties());
  }

  @Override
  public void prepare(PendingHistory history) {
    try {
      for (IcebergUpdate update : updates) {
        update.placeFiles();
        // The last table has the waybill, so a load is in the history only once all of it is there.
        boolean isLast = drafts.size() == updates.size() - 1;
        drafts.add(new SnapshotDraft(update, summary(history.entry(), isLast), history));
      }
      if (updates.size() > 1) {
        updates.forEach(IcebergUpdate::makePlaceholder);
      }
    } catch (RuntimeException e) {
      throw failures.explain("commit", e);
    }
  }

  private Map<String, String> summary(@Nullable HistoryEntry entry, boolean withWaybill) {
    Map<String, String> summary = SnapshotHistory.summary(request.lake());
    if (entry != null) {
      summary.put(SnapshotHistory.LOAD_ID, entry.loadId());
      if (withWaybill) {
        summary.put(SnapshotHistory.WAYBILL, entry.waybill());
      }
    }
    return summary;
  }

  @Override
  public CommitReply send() {
    return drafts.isEmpty()
        ? new CommitReply.Committed()
        : failures.during("commit", this::sendAll);
  }

  private CommitReply sendAll() {
    try {
      return together.send();
    } catch (UnsupportedOperationException | NoSuchTableException e) {
      // So a catalog says that it has no transactions of several tables.
      if (drafts.size() == 1) {
        throw e;
      }
      commitOneByOne();
      return new CommitReply.Committed();
    }
  }

  private void commitOneByOne() {
    updates.forEach(update -> SnapshotRequest.load(update, catalog));
    List<TableName> done = new ArrayList<>();
    for (SnapshotDraft draft : drafts) {
      try {
        Commits.run(
            new SnapshotRequest(List.of(draft), catalog, address, failures, context.cancellation()),
            context.cancellation());
      } catch (RuntimeException e) {
        if (done.isEmpty()) {
          throw e;
        }
        throw new LoadException(
            ErrorCode.COMMIT_UNKNOWN,
            "%s commits one table at a time, and failed at %s (%s) after it had taken %s; load the other tables with --exclude"
                .formatted(
                    address,
                    draft.name(),
                    failures.reason(e),
                    done.stream().map(TableName::toString).collect(joining(", "))));
      }
      done.add(draft.name());
    }
  }

  @Override
  public CommitOutcome findOutcome() {
    return together.findOutcome();
  }

  @Override
  public @Nullable Long snapshot() {
    return drafts.size() == 1 ? (Long) together.snapshot() : null;
  }

  /** Each table knows its own outcome, as a catalog may have taken only some. */
  @Override
  public void close(CommitOutcome outcome) {
    for (IcebergUpdate update : updates) {
      if (update.madePlaceholder() && !update.mayBeListed()) {
        dropIfEmpty(update);
      }
      update.close();
    }
    try {
      for (int i = madeNamespaces.size() - 1;
          i >= 0 && outcome == CommitOutcome.NOT_COMMITTED;
          i--) {
        catalog.drop(madeNamespaces.get(i));
      }
    } catch (RuntimeException e) {
      // Another writer has put something there, or the catalog is out of reach.
    }
  }

  private void dropIfEmpty(IcebergUpdate update) {
    try {
      BaseTable table = catalog.load(update.name());
      if (table != null
          && table.currentSnapshot() == null
          && table.uuid().toString().equals(update.planned().uuid())) {
        catalog.drop(update.name());
      }
    } catch (RuntimeException e) {
      // It stays, without rows.
    }
  }
}
