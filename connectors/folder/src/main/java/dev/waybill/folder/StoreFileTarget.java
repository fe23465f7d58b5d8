package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.BatchStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.source.Scan;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object as a target. It is written and checked in scratch space; its upload is the commit. */
final class StoreFileTarget extends SingleFile {
  private final ObjectStore store;
  private final String key;
  private final LoadContext context;
  private final @Nullable StoredObject found;

  StoreFileTarget(ObjectStore store, Encoding encoding, Mode mode, LoadContext context) {
    super(store.url().toString(), encoding, mode);
    this.store = store;
    this.context = context;
    key = store.url().key();
    found = store.stat(key);
    if (found == null) {
      // Only a listing tells a missing bucket, which should not wait for the commit.
      store.listLevel(key);
    }
  }

  @Override
  String fileName() {
    return key.substring(key.lastIndexOf('/') + 1);
  }

  @Override
  public @Nullable Location locate(TableName name) {
    return found == null ? null : store.url().location();
  }

  @Override
  public OldTransaction begin() {
    return new Upload();
  }

  private boolean isUnchanged() {
    StoredObject now = store.uncancellable().stat(key);
    return found == null ? now == null : now != null && now.version().equals(found.version());
  }

  private final class Upload implements OldTransaction {
    private @Nullable ScratchParts file;

    @Override
    public OldStage stage(TablePlan plan) {
      ScratchBudget budget = context.budget();
      file =
          new ScratchParts(
              DuckDb.of(context),
              plan,
              stored(plan.request()),
              encoding,
              budget.claim(shown, "load into a folder, whose files are uploaded one by one"));
      file.stage()
          .replace(
              () ->
                  OldRows.inStore(
                      store, List.of(requireNonNull(found)), encoding, DuckDb.of(context)));
      return budget.limit() == ScratchBudget.UNLIMITED ? file.stage() : new Measured(file);
    }

    @Override
    public void commit() {
      Path part = requireNonNull(file).stage().parts().get(0).file();
      if (found != null && !isUnchanged()) {
        throw Disk.changedMeanwhile(shown);
      }
      try {
        if (found == null
            ? store.uploadIfAbsent(part, key)
            : store.uploadIfUnchanged(part, found)) {
          return;
        }
      } catch (LoadException e) {
        throw settled(e);
      }
      throw Disk.changedMeanwhile(shown);
    }

    private LoadException settled(LoadException failure) {
      try {
        if (!store.hasUnansweredUpload() && isUnchanged()) {
          return failure;
        }
      } catch (LoadException e) {
        failure.addSuppressed(e);
      }
      return new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "the upload may have replaced %s (%s); look at the file before loading again"
              .formatted(
                  shown,
                  failure.code() == ErrorCode.CANCELLED
                      ? "the load was cancelled before the store answered"
                      : failure.getMessage()),
          failure);
    }

    @Override
    public void close() {
      if (file != null) {
        file.close();
      }
    }
  }

  /** Takes the rows as batches, so as to look at the file's size between them. */
  private record Measured(ScratchParts file) implements BatchStage, ReadableStage {
    @Override
    public int maxWriters() {
      return 1;
    }

    @Override
    public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
      long rows =
          file.write(
              new BatchReader() {
                @Override
                public @Nullable Batch next() {
                  measure();
                  return batches.next();
                }

                @Override
                public void close() {}
              });
      measure();
      return OldReceipt.of(writer, rows);
    }

    private void measure() {
      file.claim().resize(file.bytes());
    }

    @Override
    public long seal(List<OldReceipt> receipts) {
      return file.stage().seal(receipts);
    }

    @Override
    public long rowsRemoved() {
      return file.stage().rowsRemoved();
    }

    @Override
    public boolean holds(String condition) {
      boolean holds = file.stage().holds(condition);
      measure();
      return holds;
    }

    @Override
    public Scan readBack() {
      Scan rows = file.stage().readBack();
      measure();
      return rows;
    }
  }
}
