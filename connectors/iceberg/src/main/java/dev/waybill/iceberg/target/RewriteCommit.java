package dev.waybill.iceberg.target;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.kit.file.commit.AtomicCommit;
import dev.waybill.kit.file.commit.CommitReply;
import dev.waybill.kit.file.commit.Commits;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;

/** The snapshot of a compaction. Another writer's appends do not make it write its files again. */
final class RewriteCommit implements AtomicCommit {
  private final BaseTable table;
  private final Snapshot planned;
  private final FileChanges changes;
  private final LakeOptions options;
  private final IcebergFailures failures;
  private final StoreIo io;
  private long snapshot;

  RewriteCommit(
      BaseTable table,
      Snapshot planned,
      FileChanges changes,
      LakeOptions options,
      IcebergFailures failures) {
    this.table = table;
    this.planned = planned;
    this.changes = changes;
    this.options = options;
    this.failures = failures;
    io = StoreIo.of(table);
  }

  void run(Cancellation cancellation) {
    try {
      io.place(changes.waiting);
      Commits.run(this, cancellation);
    } catch (RuntimeException e) {
      if (!(e instanceof LoadException failure && failure.code() == ErrorCode.COMMIT_UNKNOWN)) {
        io.discardWritten();
      }
      throw e;
    }
  }

  @Override
  public String targetName() {
    return "table " + table.name();
  }

  @Override
  public CommitReply send() {
    BaseTransaction draft = (BaseTransaction) table.newTransaction();
    RewriteFiles rewrite = draft.newRewrite().validateFromSnapshot(planned.snapshotId());
    changes.removedFiles.forEach(rewrite::deleteFile);
    changes.removedDeletes.forEach(rewrite::deleteFile);
    changes.addedFiles.forEach(rewrite::addFile);
    SnapshotHistory.summary(options).forEach(rewrite::set);
    rewrite.commit();
    Snapshot made = draft.currentMetadata().currentSnapshot();
    snapshot = made.snapshotId();
    try {
      draft.underlyingOps().commit(draft.startMetadata(), draft.currentMetadata());
      return new CommitReply.Committed();
    } catch (RuntimeException e) {
      if (!SnapshotRequest.isRefusal(e) || !isCertainlyAbsent()) {
        return new CommitReply.NoAnswer(
            failures.reason(e), "see whether it has the snapshot " + snapshot);
      }
      if (!SnapshotRequest.isRace(e)) {
        throw e;
      }
      made.allManifests(io).forEach(manifest -> io.deleteFile(manifest.path()));
      io.deleteFile(made.manifestListLocation());
      return new CommitReply.RaceLost();
    }
  }

  /** A refusal may answer a request that a proxy sent twice. */
  private boolean isCertainlyAbsent() {
    try {
      return findOutcome() != CommitOutcome.COMMITTED;
    } catch (RuntimeException e) {
      return false;
    }
  }

  @Override
  public CommitOutcome findOutcome() {
    return table.operations().refresh().snapshot(snapshot) == null
        ? CommitOutcome.UNKNOWN
        : CommitOutcome.COMMITTED;
  }
}
