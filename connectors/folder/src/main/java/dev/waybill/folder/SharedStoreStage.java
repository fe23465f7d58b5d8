package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.write.Uploads;
import dev.waybill.sql.DuckDb;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tasks upload their files to a table's folder in a store, under names that hold the load's id. */
final class SharedStoreStage implements SharedStage {
  /**
   * An uploaded file.
   *
   * @param rows by their footers, those of all its attempt's files; 0 for any but the first
   */
  private record Uploaded(String key, long bytes, long rows) implements Serializable {}

  private final ObjectStore store;
  private final StoreJournal journal;
  private final UploadingStage stage;
  private final InStore place;
  private final DuckDb duckDb;
  private final List<Uploaded> adopted = new ArrayList<>();
  private final List<String> occupied = new ArrayList<>();

  SharedStoreStage(
      ObjectStore store,
      StoreJournal journal,
      UploadingStage stage,
      String prefix,
      StoredTable table,
      ParquetEncoding encoding,
      DuckDb duckDb) {
    this.store = store;
    this.journal = journal;
    this.stage = stage;
    this.duckDb = duckDb;
    LoadContext context = duckDb.context();
    UploadGate gate = UploadGate.open(store, store.url().folderPrefix(), context);
    place =
        new InStore(
            store.portableUrl(),
            prefix,
            FolderNames.partPrefix(context.loadId()),
            table,
            encoding,
            gate);
  }

  @Override
  public Opener opener() {
    return place;
  }

  @Override
  public void adopt(List<? extends Serializable> files) {
    files.forEach(file -> adopted.add((Uploaded) file));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    Set<String> pending = new TreeSet<>(place.gate().close(store, place.prefix()));
    Map<String, Long> stored = ownFiles(store);
    for (Uploaded file : adopted) {
      if (!Objects.equals(stored.remove(file.key()), file.bytes())) {
        throw SharedStage.lost(store.url().withKey(file.key()).toString());
      }
      stage.adopt(file.key(), file.rows());
      // A request that timed out and was repeated may still arrive, and bring a note back.
      if (pending.remove(file.key())) {
        place.gate().forget(store, file.key());
      }
    }
    for (String key : pending) {
      occupy(key);
      stored.remove(key);
    }
    journal.delete(List.copyOf(stored.keySet()));
    if (stage.keys().isEmpty()) {
      stage.write(0, new NoRows(), new NoRows());
    }
    return stage.seal(receipts);
  }

  /** Stores a file without rows under the key of an upload that may yet end, which then cannot. */
  private void occupy(String key) {
    Path empty = duckDb.context().scratch().get().resolve(UUID.randomUUID() + ".part");
    try (DuckDb connection = duckDb.duplicate()) {
      place.encoding().writeNoRows(place.table(), empty, key, connection);
    }
    store.upload(empty, key);
    stage.adopt(key, 0);
    occupied.add(key);
  }

  /** Called after the commit, from when on the occupied keys stay taken. */
  void published() {
    occupied.forEach(key -> place.gate().forget(store, key));
  }

  private Map<String, Long> ownFiles(ObjectStore from) {
    return from.list(place.prefix())
        .filter(file -> file.key().startsWith(place.name(), file.key().lastIndexOf('/') + 1))
        .collect(Collectors.toMap(StoredObject::key, StoredObject::size));
  }

  /** Removes all that tasks have uploaded. False if one may yet add to it. */
  boolean discard() {
    ObjectStore regardless = store.uncancellable();
    List<String> pending = place.gate().close(regardless, place.prefix());
    journal.delete(List.copyOf(ownFiles(regardless).keySet()));
    return pending.isEmpty();
  }

  @Override
  public long rowsRemoved() {
    return stage.rowsRemoved();
  }

  @Override
  public boolean holds(String condition) {
    return stage.holds(condition);
  }

  /** For the file that holds only the columns of an empty table. */
  private static final class NoRows implements BatchReader, WriteAccount {
    @Override
    public @Nullable Batch next() {
      return null;
    }

    @Override
    public void reject(Batch batch, int row, int column, String reason) {}

    @Override
    public void skip(String kind, long rows) {}

    @Override
    public void notice(String notice) {}

    @Override
    public void close() {}
  }

  private record InStore(
      StoreUrl url,
      String prefix,
      String name,
      StoredTable table,
      ParquetEncoding encoding,
      UploadGate gate)
      implements Opener {
    @Override
    public Attempt open(TablePlan plan, String attempt, LoadContext context) {
      ObjectStore store = ObjectStore.shared(context, url);
      Map<String, Long> sizes = new ConcurrentHashMap<>();
      Uploads uploads =
          new Uploads(
              (file, key) -> {
                sizes.put(key, file.toFile().length());
                gate.upload(store, file, key, context);
              });
      PartsStage.fitThreads(DuckDb.of(context), List.of(table));
      UploadingStage own =
          new UploadingStage(
              store,
              prefix,
              plan,
              table,
              encoding,
              false,
              DuckDb.of(context),
              name + attempt,
              uploads);
      return new Attempt() {
        @Override
        public OldStage stage() {
          return own;
        }

        @Override
        public List<Uploaded> handOver() {
          List<Uploaded> files = new ArrayList<>();
          for (String key : own.keys()) {
            files.add(
                new Uploaded(
                    key,
                    requireNonNull(sizes.get(key)),
                    files.isEmpty() ? own.seal(List.of()) : 0));
          }
          return files;
        }

        /** Only the driver removes files: one of these keys may by now be its empty file's. */
        @Override
        public void close() {
          own.close();
        }
      };
    }
  }
}
