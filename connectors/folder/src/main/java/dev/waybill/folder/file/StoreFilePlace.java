package dev.waybill.folder.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.ScratchFiles;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.ObjectFile;
import dev.waybill.files.io.StoredFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An object. The new one is written and checked in scratch space, and its upload is the commit. */
public final class StoreFilePlace implements FilePlace {
  private final ObjectStore store;
  private final String key;
  private final String shown;
  private final LoadContext context;
  private final @Nullable StoredObject found;

  public StoreFilePlace(ObjectStore store, LoadContext context) {
    this.store = store;
    this.context = context;
    shown = store.url().toString();
    key = store.url().key();
    found = store.stat(key);
    if (found == null) {
      // Only a listing tells a missing bucket, which should not wait for the commit.
      store.listLevel(key);
    }
  }

  @Override
  public String shown() {
    return shown;
  }

  @Override
  public String name() {
    return FilePaths.lastStep(key);
  }

  @Override
  public Location location() {
    return store.url().location();
  }

  @Override
  public @Nullable StoredFile found() {
    return found == null ? null : new ObjectFile(store, found, context);
  }

  @Override
  public String destination() {
    return ScratchFiles.DESTINATION;
  }

  @Override
  public Exchange begin() {
    return new Upload();
  }

  private boolean isUnchanged() {
    StoredObject now = store.uncancellable().stat(key);
    return found == null ? now == null : now != null && now.version().equals(found.version());
  }

  private final class Upload extends ScratchExchange {
    Upload() {
      super(shown, "load into a folder, whose files are uploaded one by one", context);
    }

    @Override
    public void commit(Path written) {
      if (found != null && !isUnchanged()) {
        throw Disk.changedMeanwhile(shown);
      }
      try {
        if (found == null
            ? store.uploadIfAbsent(written, key)
            : store.uploadIfUnchanged(written, found)) {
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
  }
}
