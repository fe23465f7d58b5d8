package dev.waybill.ducklake.commit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.Snapshots;
import dev.waybill.kit.file.commit.AtomicCommit;
import dev.waybill.kit.file.commit.CommitReply;
import dev.waybill.kit.file.commit.Commits;
import dev.waybill.kit.file.history.PendingHistory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One snapshot in the making, with the files that wait for it. */
public final class LakeCommit implements AtomicCommit {
  /** A view to add. */
  public record NewView(TableName name, View view) {}

  private final OpenLake lake;
  private final PendingFiles files;
  private final List<LakeTableChange> tables = new CopyOnWriteArrayList<>();
  private final List<NewView> views = new ArrayList<>();
  private final Map<TableName, @Nullable TableState> restoredStates = new HashMap<>();
  private PendingHistory history = PendingHistory.NONE;

  /** The number and the time of the snapshot that the last attempt wrote. */
  private long snapshot = -1;

  private String time = "";
  private boolean isPassing;

  public LakeCommit(OpenLake lake) {
    this.lake = lake;
    files = new PendingFiles(lake);
  }

  /**
   * Makes a commit that is no load, and returns its {@link #snapshot}.
   *
   * @param changes adds what it changes
   */
  public static long run(OpenLake lake, Consumer<LakeCommit> changes) {
    LakeCommit commit = new LakeCommit(lake);
    CommitOutcome outcome = CommitOutcome.NOT_COMMITTED;
    try {
      changes.accept(commit);
      commit.prepare(PendingHistory.NONE);
      Commits.run(commit, lake.context().cancellation());
      outcome = CommitOutcome.COMMITTED;
      return commit.snapshot;
    } catch (LoadException e) {
      outcome = CommitOutcome.after(e);
      throw e;
    } finally {
      commit.files.close(outcome);
    }
  }

  public PendingFiles files() {
    return files;
  }

  public void add(LakeTableChange change) {
    tables.add(change);
  }

  /** Makes it one of the {@link PassingSnapshots}. */
  public void letPass() {
    isPassing = true;
  }

  public void add(NewView view) {
    views.add(view);
  }

  /** Gives a table that this commit changes the state that it once had, or none. */
  public void restoreState(TableName table, @Nullable TableState state) {
    restoredStates.put(table, state);
  }

  /** Moves the files to their places. Called once, before the first attempt. */
  public void prepare(PendingHistory newHistory) {
    history = newHistory;
    files.publish();
  }

  /** The snapshot that holds the changes, which is the latest one if there are none. */
  public long snapshot() {
    return snapshot;
  }

  @Override
  public String targetName() {
    return lake.address().toString();
  }

  @Override
  public CommitReply send() {
    try (CatalogTransaction catalog = lake.address().write()) {
      snapshot = write(catalog);
      files.sweep(catalog);
      catalog.commit();
      return new CommitReply.Committed();
    } catch (CatalogTransaction.RaceLostException e) {
      return new CommitReply.RaceLost();
    } catch (LoadException e) {
      if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
        throw e;
      }
      return new CommitReply.NoAnswer(
          e.getMessage(),
          "see with waybill lake snapshots whether %s is this one".formatted(snapshot));
    }
  }

  /** Taking the catalog's lock waits for the lost attempt to end one way or the other. */
  @Override
  public CommitOutcome findOutcome() {
    try (CatalogTransaction catalog = lake.address().write()) {
      return catalog.hasTable("ducklake_snapshot") && (hasWaybill(catalog) || hasSnapshot(catalog))
          ? CommitOutcome.COMMITTED
          : CommitOutcome.NOT_COMMITTED;
    }
  }

  private boolean hasWaybill(CatalogTransaction catalog) {
    HistoryEntry entry = history.entry();
    return entry != null
        && LakeHistory.waybills(catalog, entry.loadId(), 1).stream()
            .anyMatch(stored -> stored.text().equals(entry.waybill()));
  }

  private boolean hasSnapshot(CatalogTransaction catalog) {
    return catalog.number(
            "SELECT count(*) FROM ducklake_snapshot WHERE snapshot_id = ? AND snapshot_time = ?",
            snapshot,
            time)
        > 0;
  }

  private long write(CatalogTransaction catalog) {
    LakeMetadata planned = lake.metadata();
    time = Snapshots.now();
    if (!catalog.hasTable("ducklake_metadata")) {
      SnapshotWriter.createLake(catalog, planned.dataPath());
    }
    LakeMetadata.Head head = LakeMetadata.Head.read(catalog, null);
    LakeMetadata current =
        planned.isNew() || head.schemaVersion() != planned.head().schemaVersion()
            ? LakeMetadata.read(catalog, lake.address(), null, lake.context())
            : planned;
    new Conflicts(lake, tables, views).requireNone(catalog, head, current);

    SnapshotWriter writer = new SnapshotWriter(catalog, head, planned, current);
    Map<TableName, Long> ids = new HashMap<>();
    tables.stream()
        .sorted(Comparator.comparing(change -> change.table().name().toString()))
        .forEach(change -> ids.put(LakeMetadata.key(change.table().name()), writer.apply(change)));
    views.forEach(writer::apply);
    HistoryWriter tags = new HistoryWriter(writer, ids);
    restoredStates.forEach(tags::restore);
    tags.add(history);
    return writer.finish(time, lake.options(), isPassing);
  }
}
