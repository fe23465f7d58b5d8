package dev.waybill.folder.commit;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.disk.ScratchFiles;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.ObjectFileIo;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TaskArea;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** A table's folder in a store, to which tasks upload files whose names hold the load's id. */
final class UploadArea implements TaskArea {
  private static final int DELETES_AT_ONCE = 8;

  private record InStore(
      StoreUrl url, String folder, String namePrefix, HiveLayout layout, UploadGate gate)
      implements Access {
    @Override
    public Placement open(FileLayout staged, String attempt, LoadContext context) {
      ObjectStore store = ObjectStore.shared(context, url);
      return new UploadPlacement(
          folder,
          namePrefix + attempt,
          layout,
          new ObjectFileIo(store, context),
          (file, place) -> gate.upload(store, file, StoreFolder.key(place), context),
          context);
    }
  }

  private final ObjectStore store;
  private final FileIo io;
  private final InStore access;
  private final BiConsumer<Path, String> upload;
  private final LoadContext context;
  private final List<String> occupied = new ArrayList<>();
  private boolean discarded;

  /**
   * @param upload stores a file of the driver's own
   */
  UploadArea(
      ObjectStore store,
      String folder,
      HiveLayout layout,
      BiConsumer<Path, String> upload,
      LoadContext context) {
    this.store = store;
    this.upload = upload;
    this.context = context;
    io = new ObjectFileIo(store, context);
    access =
        new InStore(
            store.portableUrl(),
            folder,
            FolderNames.dataFilePrefix(context.loadId()),
            layout,
            UploadGate.open(store, store.url().folderPrefix(), context));
  }

  @Override
  public Access access() {
    return access;
  }

  @Override
  public FileIo io() {
    return io;
  }

  @Override
  public List<StagedFile> closeToTasks(List<StagedFile> listed) {
    Set<String> pending =
        new TreeSet<>(access.gate().close(store, StoreFolder.key(access.folder())));
    for (StagedFile file : listed) {
      String key = StoreFolder.key(file.path());
      // A request that timed out and was repeated may still arrive, and bring a note back.
      if (pending.remove(key)) {
        access.gate().forget(store, key);
      }
    }
    return pending.stream().map(this::occupy).toList();
  }

  /** Stores a file without rows under the key of an upload that may yet end, which then cannot. */
  private StagedFile occupy(String key) {
    HiveLayout layout = access.layout();
    StagedFile empty;
    try (DuckDb connection = DuckDb.of(context).duplicate()) {
      empty =
          layout.writeEmpty(
              new BatchShape(layout.columns(), false, false).emptyQuery(),
              ScratchFiles.newPath(context),
              connection);
    }
    String place = store.url().withKey(key).canonical();
    upload.accept(empty.localPath(), place);
    occupied.add(key);
    return empty.placedAt(place);
  }

  /** Called after the commit, from when on the occupied keys stay taken. */
  void published() {
    occupied.forEach(key -> access.gate().forget(store, key));
  }

  @Override
  public Map<String, Long> list() {
    return io.uncancellable().list(access.folder()).stream()
        .filter(file -> FilePaths.lastStep(file.name()).startsWith(access.namePrefix()))
        .collect(Collectors.toMap(StoredFile::name, StoredFile::size));
  }

  @Override
  public void delete(List<String> places) {
    Threads.forEach("delete", places, DELETES_AT_ONCE, io::delete);
  }

  @Override
  public void discard() {
    List<String> pending =
        access.gate().close(store.uncancellable(), StoreFolder.key(access.folder()));
    TaskArea.super.discard();
    discarded = pending.isEmpty();
  }

  /** Whether all that tasks have uploaded is removed, and none can add to it. */
  boolean isDiscarded() {
    return discarded;
  }
}
