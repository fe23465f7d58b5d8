package dev.waybill.folder.commit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.disk.ScratchFiles;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.ObjectFileIo;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.history.NewNote;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TaskArea;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A load into a store's folder. See {@link StoreJournal} for what makes its files count. */
final class JournalWrite implements FolderWrite {
  private static final Duration RENEWAL = StoreJournal.LEASE.dividedBy(10);
  private static final int NOTES_AT_ONCE = 16;

  private final ObjectStore store;
  private final FileIo io;
  private final StoreJournal journal;
  private final Set<String> announced;
  private final LoadContext context;
  private final ScheduledExecutorService heartbeat =
      Executors.newSingleThreadScheduledExecutor(Threads.named("heartbeat"));

  /** Of every file whose upload this process has begun. */
  private final Queue<String> uploaded = new ConcurrentLinkedQueue<>();

  private final Queue<UploadArea> taskAreas = new ConcurrentLinkedQueue<>();
  private boolean renewing = true;
  private boolean keepsFiles;

  JournalWrite(ObjectStore store, StoreJournal journal, List<String> tables, LoadContext context) {
    this.store = store;
    this.journal = journal;
    this.context = context;
    io = new ObjectFileIo(store, context);
    announced = new LinkedHashSet<>(tables);
    journal.begin(keys(announced));
    var unused =
        heartbeat.scheduleWithFixedDelay(
            this::renew, RENEWAL.toSeconds(), RENEWAL.toSeconds(), TimeUnit.SECONDS);
  }

  private static List<String> keys(Collection<String> paths) {
    return paths.stream().map(StoreFolder::key).toList();
  }

  private synchronized void renew() {
    try {
      if (renewing) {
        journal.renew();
      }
    } catch (LoadException e) {
      // There are more tries before the lease ends, and the commit finds out if it has.
    }
  }

  private synchronized void stopRenewing() {
    renewing = false;
    heartbeat.shutdownNow();
  }

  /** Tables that shared a scratch budget would wait for each other. */
  @Override
  public int maxTables() {
    return context.budget().limit() == ScratchBudget.UNLIMITED ? Integer.MAX_VALUE : 1;
  }

  @Override
  public Placement placement(String table, HiveLayout layout) {
    return new UploadPlacement(
        table, FolderNames.dataFilePrefix(context.loadId()), layout, io, this::upload, context);
  }

  private void upload(Path file, String place) {
    uploaded.add(place);
    io.put(file, place);
  }

  @Override
  public TaskArea taskArea(String table, HiveLayout layout) {
    UploadArea area = new UploadArea(store, table, layout, this::upload, context);
    taskAreas.add(area);
    return area;
  }

  @Override
  public List<String> places(TableChange table) {
    return table.added().stream().map(StagedFile::path).toList();
  }

  @Override
  public void commit(List<TableChange> tables, Runnable check) {
    if (announced.addAll(tables.stream().map(TableChange::folder).toList())) {
      journal.begin(keys(announced));
    }
    // The history's notes do not count before the commit, so they are uploaded during the check.
    List<Runnable> steps = new ArrayList<>();
    steps.add(
        () -> {
          journal.awaitTurn();
          check.run();
        });
    for (TableChange table : tables) {
      NewNote note = table.note();
      if (note != null) {
        steps.add(
            () ->
                upload(
                    ScratchFiles.write(note.text(), context), table.historyFolder() + note.name()));
      }
    }
    Threads.forEach("commit", steps, 1 + NOTES_AT_ONCE, Runnable::run);
    publish(keys(tables.stream().flatMap(JournalWrite::retired).map(StoredFile::name).toList()));
  }

  private static Stream<StoredFile> retired(TableChange table) {
    if (table.startsHistory()) {
      return table.before().notes().get().stream();
    }
    return table.removed().stream();
  }

  private void publish(List<String> retired) {
    // A renewal after another load has finished this commit would disown its files.
    stopRenewing();
    try {
      journal.commit(retired);
    } catch (LoadException e) {
      keepsFiles = e.code() == ErrorCode.COMMIT_UNKNOWN;
      throw e;
    }
    keepsFiles = true;
    try {
      journal.delete(retired);
    } catch (LoadException e) {
      throw new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "the new files are in %s, but so are old ones, which readers would mix with them (%s); the next load into the folder removes them"
              .formatted(store.url(), e.getMessage()),
          e);
    }
    try {
      taskAreas.forEach(UploadArea::published);
      journal.end(true);
    } catch (LoadException e) {
      // The next load removes the notes.
    }
  }

  @Override
  public void close() {
    stopRenewing();
    if (keepsFiles) {
      return;
    }
    try {
      journal.delete(keys(uploaded));
      if (taskAreas.stream().allMatch(UploadArea::isDiscarded) && !store.hasUnansweredUpload()) {
        journal.end(false);
      } else {
        // A file may yet arrive. While the load's note stays, that file does not count.
        journal.yieldTurn();
      }
    } catch (LoadException e) {
      // The load's note stays, so its files do not count, and a later load removes them.
    }
  }
}
