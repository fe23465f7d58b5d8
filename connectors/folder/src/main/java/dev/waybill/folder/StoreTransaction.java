package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.disk.Disk;
import dev.waybill.folder.FolderTables.Planned;
import dev.waybill.sql.DuckDb;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A load into a store's folder. See {@link StoreJournal} for what makes its files count. */
final class StoreTransaction implements FolderLoad {
  private static final Duration RENEWAL = StoreJournal.LEASE.dividedBy(10);

  private final ObjectStore store;
  private final StoreJournal journal;
  private final Map<TableName, Planned<StoreTable>> tables;
  private final ParquetEncoding encoding;
  private final Mode mode;
  private final LoadContext context;
  private final int maxTables;
  private final Map<TableName, UploadingStage> stages = new ConcurrentHashMap<>();
  private final ScheduledExecutorService heartbeat =
      Executors.newSingleThreadScheduledExecutor(Threads.named("heartbeat"));
  private final List<SharedStoreStage> shared = new ArrayList<>();
  private boolean renewing = true;
  private boolean keepsFiles;

  StoreTransaction(
      ObjectStore store,
      StoreJournal journal,
      Map<TableName, Planned<StoreTable>> tables,
      ParquetEncoding encoding,
      Mode mode,
      LoadContext context) {
    this.store = store;
    this.journal = journal;
    this.tables = tables;
    this.encoding = encoding;
    this.mode = mode;
    this.context = context;
    int fitting =
        PartsStage.fitThreads(
            DuckDb.of(context), tables.values().stream().map(Planned::stored).toList());
    maxTables = context.budget().limit() == ScratchBudget.UNLIMITED ? fitting : 1;
    journal.begin(tables.values().stream().map(table -> table.folder().prefix()).toList());
    var unused =
        heartbeat.scheduleWithFixedDelay(
            this::renew, RENEWAL.toSeconds(), RENEWAL.toSeconds(), TimeUnit.SECONDS);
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

  @Override
  public int maxTables() {
    return maxTables;
  }

  @Override
  public SharedStage share(TablePlan plan) {
    Planned<StoreTable> table = requireNonNull(tables.get(plan.request().name()));
    SharedStoreStage stage =
        new SharedStoreStage(
            store,
            journal,
            stage(plan),
            table.folder().prefix(),
            table.stored(),
            encoding,
            DuckDb.of(context));
    shared.add(stage);
    return stage;
  }

  @Override
  public UploadingStage stage(TablePlan plan) {
    Planned<StoreTable> table = requireNonNull(tables.get(plan.request().name()));
    UploadingStage stage =
        new UploadingStage(
            store,
            table.folder().prefix(),
            plan,
            table.stored(),
            encoding,
            !appendsTo(table.folder()),
            DuckDb.of(context));
    stage.replace(table.oldRows());
    stages.put(plan.request().name(), stage);
    return stage;
  }

  private boolean appendsTo(StoreTable table) {
    return mode == Mode.APPEND && !table.isEmpty();
  }

  @Override
  public Written written(TableName name) {
    return requireNonNull(stages.get(name)).written();
  }

  @Override
  public void commit() {
    journal.awaitTurn();
    List<String> retired = new ArrayList<>();
    tables.forEach(
        (name, table) -> {
          requireUnchanged(name, table.folder());
          if (mode == Mode.REPLACE) {
            table.folder().files().forEach(file -> retired.add(file.key()));
          }
        });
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
      shared.forEach(SharedStoreStage::published);
      journal.end(true);
    } catch (LoadException e) {
      // The next load removes the notes.
    }
  }

  /** Appends may overtake each other. Any other change could make this load lose rows. */
  private void requireUnchanged(TableName name, StoreTable before) {
    Set<String> now =
        versions(journal.committed(before.prefix(), store.list(before.prefix()).toList()));
    if (appendsTo(before) ? !now.containsAll(versions(before)) : !now.equals(versions(before))) {
      throw Disk.changedMeanwhile("table " + name);
    }
  }

  private static Set<String> versions(StoreTable table) {
    return table.files().stream()
        .map((StoredObject file) -> file.key() + " " + file.version())
        .collect(Collectors.toSet());
  }

  @Override
  public void close() {
    stopRenewing();
    stages.values().forEach(UploadingStage::close);
    if (keepsFiles) {
      return;
    }
    try {
      journal.delete(stages.values().stream().flatMap(stage -> stage.keys().stream()).toList());
      boolean discarded = shared.stream().filter(stage -> !stage.discard()).toList().isEmpty();
      if (discarded && !store.hasUnansweredUpload()) {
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
