package dev.waybill.iceberg.target;

import dev.waybill.api.Cancellation;
import dev.waybill.api.TableName;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.kit.file.commit.AtomicCommit;
import dev.waybill.kit.file.commit.CommitReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.jspecify.annotations.Nullable;

/** One request that gives each of some tables its next snapshot, or creates one table with it. */
final class SnapshotRequest implements AtomicCommit {
  private final List<SnapshotDraft> tables;
  private final RestCatalog catalog;
  private final IcebergAddress address;
  private final IcebergFailures failures;
  private final Cancellation cancellation;

  /** Of the last attempt, by table. */
  private final Map<TableName, BaseTransaction> drafts = new LinkedHashMap<>();

  private final List<StoreIo> manifests = new ArrayList<>();
  private boolean refused;

  SnapshotRequest(
      List<SnapshotDraft> tables,
      RestCatalog catalog,
      IcebergAddress address,
      IcebergFailures failures,
      Cancellation cancellation) {
    this.tables = tables;
    this.catalog = catalog;
    this.address = address;
    this.failures = failures;
    this.cancellation = cancellation;
  }

  @Override
  public String targetName() {
    return address.toString();
  }

  /** The new snapshot of the first table. */
  long snapshot() {
    return snapshotOf(drafts.values().iterator().next());
  }

  /** Throws what Iceberg's library throws. */
  @Override
  public CommitReply send() {
    IcebergUpdate first = tables.get(0).update();
    BaseTransaction created = tables.size() == 1 && !first.isInCatalog() ? first.created() : null;
    drafts.clear();
    manifests.clear();
    try {
      for (SnapshotDraft table : tables) {
        drafts.put(table.name(), created != null ? table.fill(created) : draft(table));
      }
      cancellation.throwIfCancelled();
    } catch (RuntimeException e) {
      withdraw();
      throw e;
    }
    tables.forEach(table -> table.update().mayBeListed(true));
    try {
      request(created);
      return new CommitReply.Committed();
    } catch (RuntimeException e) {
      CommitReply reply = afterFailure(e);
      if (created != null && reply instanceof CommitReply.RaceLost) {
        throw first.conflict("another writer created it");
      }
      return reply;
    }
  }

  private BaseTransaction draft(SnapshotDraft table) {
    BaseTable current = load(table.update(), catalog);
    manifests.add(StoreIo.of(current));
    return table.on(current);
  }

  static BaseTable load(IcebergUpdate update, RestCatalog catalog) {
    BaseTable table = catalog.load(update.name());
    if (table == null) {
      throw update.conflict("another writer dropped it");
    }
    return table;
  }

  private void request(@Nullable BaseTransaction created) {
    if (drafts.size() == 1) {
      BaseTransaction draft = drafts.values().iterator().next();
      draft
          .underlyingOps()
          .commit(created != null ? null : draft.startMetadata(), draft.currentMetadata());
      return;
    }
    catalog.commitTogether(
        drafts.entrySet().stream()
            .map(
                each ->
                    TableCommit.create(
                        catalog.tableId(each.getKey()),
                        each.getValue().startMetadata(),
                        each.getValue().currentMetadata()))
            .toList());
  }

  /** Looks even after a refusal, which may answer a request that a proxy sent twice. */
  private CommitReply afterFailure(RuntimeException failure) {
    refused = isRefusal(failure);
    CommitOutcome outcome;
    try {
      outcome = refused ? findOutcome() : CommitOutcome.UNKNOWN;
    } catch (RuntimeException e) {
      outcome = isRace(failure) ? CommitOutcome.UNKNOWN : withdraw();
    }
    if (outcome == CommitOutcome.COMMITTED) {
      return new CommitReply.Committed();
    }
    if (outcome == CommitOutcome.UNKNOWN) {
      return new CommitReply.NoAnswer(
          failures.reason(failure),
          "see whether table %s has the snapshot %s".formatted(tables.get(0).name(), snapshot()));
    }
    if (isRace(failure)) {
      return new CommitReply.RaceLost();
    }
    throw failure;
  }

  /** Unless the catalog has refused the request, it may still take effect. */
  @Override
  public CommitOutcome findOutcome() {
    long landed =
        drafts.entrySet().stream()
            .filter(each -> has(each.getKey(), snapshotOf(each.getValue())))
            .count();
    if (landed == drafts.size()) {
      return CommitOutcome.COMMITTED;
    }
    return landed == 0 && refused ? withdraw() : CommitOutcome.UNKNOWN;
  }

  /** Ends an attempt that will never take effect. */
  private CommitOutcome withdraw() {
    tables.forEach(table -> table.update().mayBeListed(false));
    manifests.forEach(StoreIo::discardWritten);
    return CommitOutcome.NOT_COMMITTED;
  }

  private boolean has(TableName name, long snapshotId) {
    BaseTable table = catalog.load(name);
    return table != null && table.snapshot(snapshotId) != null;
  }

  private static long snapshotOf(BaseTransaction draft) {
    return draft.currentMetadata().currentSnapshot().snapshotId();
  }

  static boolean isRace(RuntimeException failure) {
    return failure instanceof CommitFailedException || failure instanceof AlreadyExistsException;
  }

  static boolean isRefusal(RuntimeException failure) {
    return isRace(failure)
        || Stream.of(
                BadRequestException.class,
                IllegalArgumentException.class,
                NotAuthorizedException.class,
                ForbiddenException.class,
                NoSuchTableException.class,
                NoSuchNamespaceException.class,
                UnsupportedOperationException.class)
            .anyMatch(kind -> kind.isInstance(failure));
  }
}
