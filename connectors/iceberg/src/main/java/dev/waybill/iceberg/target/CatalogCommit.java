package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Pause;
import dev.waybill.api.TableName;
import dev.waybill.iceberg.catalog.IcebergAddress;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.catalog.RestCatalog;
import dev.waybill.iceberg.io.StoreIo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.jspecify.annotations.Nullable;

/** Tells a catalog of a load's snapshots, in one request where it takes that. */
final class CatalogCommit {
  private static final int MOST_TRIES = 8;
  private static final int LOOKS_AFTER_LOST_REPLY = 3;
  private static final long FIRST_PAUSE_MILLIS = 50;

  /**
   * A table's change, with what it was planned on.
   *
   * @param staged the table, if it is yet to be created
   */
  record Entry(IcebergUpdate change, @Nullable BaseTransaction staged) {
    TableMetadata planned() {
      if (staged != null) {
        return staged.currentMetadata();
      }
      BaseTable existing = change.design().existing();
      return requireNonNull(existing != null ? existing : change.design().placeholder())
          .operations()
          .current();
    }
  }

  private final RestCatalog catalog;
  private final IcebergAddress address;
  private final IcebergFailures failures;
  private final Cancellation cancellation;
  private final Set<TableName> kept = new LinkedHashSet<>();
  private @Nullable Long snapshot;

  CatalogCommit(
      RestCatalog catalog,
      IcebergAddress address,
      IcebergFailures failures,
      Cancellation cancellation) {
    this.catalog = catalog;
    this.address = address;
    this.failures = failures;
    this.cancellation = cancellation;
  }

  /** Whether a snapshot lists, or may yet list, this table's new files. */
  boolean keepsFiles(TableName table) {
    return kept.contains(table);
  }

  /** The new snapshot, if there was one table. */
  @Nullable Long snapshot() {
    return snapshot;
  }

  void run(List<Entry> entries) {
    if (entries.size() == 1 && entries.get(0).staged() != null) {
      create(entries.get(0).change(), requireNonNull(entries.get(0).staged()));
      return;
    }
    List<Entry> created = new ArrayList<>();
    try {
      // Most catalogs take no new table in a transaction.
      for (Entry entry : entries) {
        if (entry.staged() != null) {
          created.add(entry);
          createEmpty(entry.change(), entry.staged());
        }
      }
      if (!entries.isEmpty() && !update(entries)) {
        oneByOne(entries);
      }
    } catch (RuntimeException e) {
      created.stream()
          .filter(entry -> !keepsFiles(entry.change().name()))
          .forEach(this::dropIfEmpty);
      throw e;
    }
  }

  private void create(IcebergUpdate change, BaseTransaction staged) {
    change.fill(staged);
    RuntimeException refusal =
        send(
            Map.of(change.name(), staged),
            () -> staged.underlyingOps().commit(null, staged.currentMetadata()));
    if (refusal != null) {
      throw isRace(refusal) ? change.conflict("another writer created it") : refusal;
    }
  }

  private static void createEmpty(IcebergUpdate change, BaseTransaction staged) {
    Placeholder.mark(staged);
    try {
      staged.underlyingOps().commit(null, staged.currentMetadata());
    } catch (AlreadyExistsException | CommitFailedException e) {
      throw change.conflict("another writer created it");
    }
  }

  private void dropIfEmpty(Entry entry) {
    try {
      BaseTable table = catalog.load(entry.change().name());
      if (table != null
          && table.currentSnapshot() == null
          && table.uuid().toString().equals(entry.planned().uuid())) {
        catalog.drop(entry.change().name());
      }
    } catch (RuntimeException e) {
      // It stays, without rows.
    }
  }

  /** Returns false if the catalog has no transactions of several tables. */
  private boolean update(List<Entry> entries) {
    for (int tries = 1; ; tries++) {
      Map<TableName, BaseTransaction> drafts = new LinkedHashMap<>();
      List<StoreIo> manifests = new ArrayList<>();
      RuntimeException refusal;
      try {
        for (Entry entry : entries) {
          BaseTable table = load(entry.change());
          manifests.add(StoreIo.of(table));
          drafts.put(entry.change().name(), entry.change().draft(table, entry.planned()));
        }
        refusal = send(drafts, () -> request(drafts));
      } finally {
        if (!keepsFiles(entries.get(0).change().name())) {
          manifests.forEach(StoreIo::discardWritten);
        }
      }
      if (refusal == null) {
        return true;
      }
      if (entries.size() > 1
          && (refusal instanceof UnsupportedOperationException
              || refusal instanceof NoSuchTableException)) {
        return false;
      }
      if (!isRace(refusal)) {
        throw refusal;
      }
      if (tries == MOST_TRIES) {
        throw entries.get(0).change().conflict("other writers were faster " + tries + " times");
      }
      Pause.upTo(FIRST_PAUSE_MILLIS << tries);
    }
  }

  private BaseTable load(IcebergUpdate change) {
    BaseTable table = catalog.load(change.name());
    if (table == null) {
      throw change.conflict("another writer dropped it");
    }
    return table;
  }

  private void request(Map<TableName, BaseTransaction> drafts) {
    if (drafts.size() == 1) {
      drafts
          .values()
          .forEach(
              draft ->
                  draft.underlyingOps().commit(draft.startMetadata(), draft.currentMetadata()));
    } else {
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
  }

  private void oneByOne(List<Entry> entries) {
    entries.forEach(entry -> load(entry.change()));
    List<TableName> done = new ArrayList<>();
    for (Entry entry : entries) {
      try {
        update(List.of(entry));
      } catch (RuntimeException e) {
        if (done.isEmpty()) {
          throw e;
        }
        throw new LoadException(
            ErrorCode.COMMIT_UNKNOWN,
            "%s commits one table at a time, and failed at %s (%s) after it had taken %s; load the other tables with --exclude"
                .formatted(
                    address,
                    entry.change().name(),
                    failures.reason(e),
                    done.stream().map(TableName::toString).collect(joining(", "))));
      }
      done.add(entry.change().name());
    }
    snapshot = null;
  }

  /** Returns null if the snapshots are committed, and the refusal if they never will be. */
  private @Nullable RuntimeException send(
      Map<TableName, BaseTransaction> drafts, Runnable request) {
    cancellation.throwIfCancelled();
    kept.addAll(drafts.keySet());
    try {
      request.run();
    } catch (RuntimeException e) {
      if (!settle(drafts, e)) {
        kept.removeAll(drafts.keySet());
        return e;
      }
    }
    snapshot = drafts.size() == 1 ? (Long) snapshotOf(drafts.values().iterator().next()) : null;
    return null;
  }

  /** Looks even after a refusal, which may answer a request that a proxy sent twice. */
  private boolean settle(Map<TableName, BaseTransaction> drafts, RuntimeException failure) {
    boolean refused = isRefusal(failure);
    for (int looks = 1; looks <= LOOKS_AFTER_LOST_REPLY; looks++) {
      try {
        long landed =
            drafts.entrySet().stream()
                .filter(each -> has(each.getKey(), snapshotOf(each.getValue())))
                .count();
        if (landed == drafts.size() || (landed == 0 && refused)) {
          return landed > 0;
        }
      } catch (RuntimeException e) {
        if (refused && !isRace(failure)) {
          return false;
        }
      }
      Pause.upTo(FIRST_PAUSE_MILLIS << looks);
    }
    TableName first = drafts.keySet().iterator().next();
    throw new LoadException(
        ErrorCode.COMMIT_UNKNOWN,
        "%s failed during the commit (%s); see whether table %s has the snapshot %s before trying again"
            .formatted(
                address,
                failures.reason(failure),
                first,
                snapshotOf(requireNonNull(drafts.get(first)))));
  }

  private boolean has(TableName name, long snapshotId) {
    BaseTable table = catalog.load(name);
    return table != null && table.snapshot(snapshotId) != null;
  }

  private static long snapshotOf(BaseTransaction draft) {
    return draft.currentMetadata().currentSnapshot().snapshotId();
  }

  private static boolean isRace(RuntimeException failure) {
    return failure instanceof CommitFailedException || failure instanceof AlreadyExistsException;
  }

  /** Whether the catalog said no. After anything else, the request may still take effect. */
  private static boolean isRefusal(RuntimeException failure) {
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
