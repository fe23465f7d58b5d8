package dev.waybill.ducklake.commit;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.kit.file.FileTarget;
import dev.waybill.kit.file.commit.Commits;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one load, or one command, changes in a lake, with the files that wait for its snapshot. */
public final class LakeCommit {
  /** A view to add. */
  public record NewView(TableName name, View view) {}

  /** A load that has one. */
  public interface Owner {
    LakeCommit commit();
  }

  private record TablesRead(Set<String> uuids) {}

  private final OpenLake lake;
  private final PendingFiles files;
  private final List<LakeTableChange> tables = new CopyOnWriteArrayList<>();
  private final List<NewView> views = new ArrayList<>();
  private final List<TableName> dropped = new ArrayList<>();
  private final Map<TableName, @Nullable TableState> restoredStates = new HashMap<>();
  private PendingHistory history = PendingHistory.NONE;
  private long snapshot = -1;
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
      Commits.run(
          new SnapshotCommit(List.of(commit), lake.address()), lake.context().cancellation());
      outcome = CommitOutcome.COMMITTED;
      return commit.snapshot;
    } catch (LoadException e) {
      outcome = CommitOutcome.after(e);
      throw e;
    } finally {
      commit.files.close(outcome);
    }
  }

  /** Those of the earlier loads of a joint commit, if they go into this lake. */
  public static List<LakeCommit> waiting(CatalogAddress address) {
    return FileTarget.waiting(address.context()).stream()
        .flatMap(load -> load instanceof Owner owner ? Stream.of(owner.commit()) : Stream.empty())
        .filter(commit -> commit.lake.address().identity().equals(address.identity()))
        .toList();
  }

  /**
   * Notes that a load reads a table. A write of it, by this load or by an earlier one of its
   * snapshot, can then not be made again on other rows.
   */
  public static void noteRead(CatalogAddress address, LakeTable table) {
    tablesRead(address).add(table.uuid());
    for (LakeCommit earlier : waiting(address)) {
      earlier.tables.stream()
          .filter(change -> change.followsChangedRows && change.table().uuid().equals(table.uuid()))
          .forEach(change -> change.requireUnchangedRows(change.filesAsOf));
    }
  }

  /** Whether the load has read a table. */
  public static boolean hasRead(CatalogAddress address, LakeTable table) {
    return tablesRead(address).contains(table.uuid());
  }

  private static Set<String> tablesRead(CatalogAddress address) {
    return address
        .context()
        .shared(
            TablesRead.class, TablesRead.class, () -> new TablesRead(ConcurrentHashMap.newKeySet()))
        .uuids();
  }

  OpenLake lake() {
    return lake;
  }

  public PendingFiles files() {
    return files;
  }

  public void add(LakeTableChange change) {
    tables.add(change);
  }

  public void add(NewView view) {
    views.add(view);
  }

  /** Drops a table or a view. */
  public void drop(TableName name) {
    dropped.add(name);
  }

  /** Lets its snapshot expire early, as those of a sync that follows a log do. */
  public void letPass() {
    isPassing = true;
  }

  boolean isPassing() {
    return isPassing;
  }

  /** Gives a table that this commit changes the state that it once had, or none. */
  public void restoreState(TableName table, @Nullable TableState state) {
    restoredStates.put(table, state);
  }

  /** Whether it changes the table or view of this name. */
  public boolean changes(TableName name) {
    return Stream.concat(
            tables.stream().map(change -> change.table().name()), otherNames().stream())
        .anyMatch(each -> LakeMetadata.key(each).equals(LakeMetadata.key(name)));
  }

  private List<TableName> otherNames() {
    return Stream.concat(views.stream().map(NewView::name), dropped.stream()).toList();
  }

  /** Moves the files to their places, before an attempt. */
  public void prepare(PendingHistory newHistory) {
    history = newHistory;
    publish();
  }

  private void publish() {
    files.publishOnly(tables.stream().flatMap(change -> change.newFiles().stream()).toList());
  }

  /** The snapshot that holds the changes, which is the latest one if there are none. */
  public long snapshot() {
    return snapshot;
  }

  void setSnapshot(long number) {
    snapshot = number;
  }

  /** As {@link Conflicts#check}. */
  @Nullable LoadException check(CatalogTransaction catalog, LakeMetadata current, long head) {
    return new Conflicts(lake, catalog, current, head).check(tables, otherNames());
  }

  /** Adds its changes to one attempt at a snapshot. */
  void writeTo(SnapshotWriter writer, LoadContext context) {
    for (LakeTableChange change : tables) {
      if (!change.deleteFiles.isEmpty()) {
        RowDeleter.renumber(change, writer.newSnapshot(), files, lake, DuckDb.of(context));
      }
    }
    publish();
    Map<TableName, Long> ids = new HashMap<>();
    tables.stream()
        .sorted(Comparator.comparing(change -> change.table().name().toString()))
        .forEach(
            change ->
                ids.put(
                    LakeMetadata.key(change.table().name()),
                    writer.apply(change, lake.metadata())));
    views.forEach(view -> writer.apply(view, lake.metadata()));
    dropped.forEach(writer::drop);
    HistoryWriter tags = new HistoryWriter(writer, ids);
    restoredStates.forEach(tags::restore);
    tags.add(history);
  }

  boolean hasWaybillIn(CatalogTransaction catalog) {
    HistoryEntry entry = history.entry();
    return entry != null
        && LakeHistory.waybills(catalog, entry.loadId(), 1).stream()
            .anyMatch(stored -> stored.text().equals(entry.waybill()));
  }
}
