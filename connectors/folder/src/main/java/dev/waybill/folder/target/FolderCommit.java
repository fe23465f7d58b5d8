package dev.waybill.folder.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.StoredFile;
import dev.waybill.files.table.TableStore;
import dev.waybill.folder.commit.Folder;
import dev.waybill.folder.commit.FolderWrite;
import dev.waybill.folder.commit.TableChange;
import dev.waybill.folder.history.NewNote;
import dev.waybill.folder.history.TableHistory;
import dev.waybill.folder.history.TableWaybills;
import dev.waybill.folder.table.FolderListing;
import dev.waybill.folder.table.FolderRows;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.kit.file.commit.CommitReply;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.kit.file.table.TaskArea;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One load's changes to a folder's tables and to their histories, and the check for conflicts. */
final class FolderCommit implements PendingCommit<FolderDesign> {
  private final Folder folder;
  private final FolderWrite write;
  private final FolderTables tables;
  private final ToLongFunction<TableName> oldRows;
  private final String loadId;
  private final Map<TableName, Update> updates = new ConcurrentHashMap<>();
  private final Map<TableName, TableChange> changes = new LinkedHashMap<>();
  private PendingHistory history = PendingHistory.NONE;

  FolderCommit(
      Folder folder,
      FolderWrite write,
      FolderTables tables,
      ToLongFunction<TableName> oldRows,
      String loadId) {
    this.folder = folder;
    this.write = write;
    this.tables = tables;
    this.oldRows = oldRows;
    this.loadId = loadId;
  }

  @Override
  public String targetName() {
    return folder.locate(folder.root()).toString();
  }

  @Override
  public int maxTables() {
    return write.maxTables();
  }

  @Override
  public TableUpdate update(FolderDesign design) {
    Update update = new Update(design, tables.get(design.name()).listing());
    updates.put(design.name(), update);
    return update;
  }

  FolderTarget.Written written(TableName table) {
    Update update = requireNonNull(updates.get(table));
    List<String> places = write.places(update.change(null));
    return new FolderTarget.Written(
        update.layout(),
        IntStream.range(0, places.size())
            .mapToObj(i -> update.added.get(i).placedAt(places.get(i)))
            .toList());
  }

  @Override
  public void prepare(PendingHistory history) {
    this.history = history;
    HistoryEntry entry = history.entry();
    Map<String, String> waybills = entry == null ? Map.of() : TableWaybills.cut(entry.waybill());
    for (TableName table : tables.names()) {
      Update update = updates.get(table);
      FolderTables.Seen seen = tables.get(table);
      String waybill = waybills.get(table.toString());
      NewNote note =
          entry != null && waybill != null && needsNote(table, entry)
              ? seen.history()
                  .next(loadId, entry, waybill, update != null && update.design.evolves())
              : null;
      if (update != null) {
        changes.put(table, update.change(note));
      } else if (note != null) {
        changes.put(table, new TableChange(seen.listing(), List.of(), List.of(), List.of(), note));
      }
    }
  }

  /**
   * A plain export starts no history, as some readers take every file below a folder for data. A
   * load that finds nothing new leaves no note, unless its --load-id is new to the table.
   */
  private boolean needsNote(TableName table, HistoryEntry entry) {
    Update update = updates.get(table);
    FolderTables.Seen seen = tables.get(table);
    if (update != null && !update.added.isEmpty()) {
      return history.isNeeded() || update.design.evolves() || !seen.history().isEmpty();
    }
    boolean named = !entry.loadId().equals(loadId);
    return !seen.listing().isEmpty()
        && (entry.states().stream().anyMatch(state -> state.table().equals(table))
            || (named && !seen.history().has(entry.loadId())));
  }

  @Override
  public CommitReply send() {
    write.commit(
        List.copyOf(changes.values()), () -> changes.keySet().forEach(this::refuseConflict));
    return new CommitReply.Committed();
  }

  /** Appends may overtake each other. Any other change could make this load lose rows. */
  private void refuseConflict(TableName table) {
    FolderTables.Seen before = tables.get(table);
    FolderListing now = folder.list(before.listing().folder());
    TableHistory notes = new TableHistory(table, now);
    history.requireNewId(notes::has);
    history.nextState(table, notes::state);
    Update update = updates.get(table);
    boolean alone = before.listing().isEmpty() || (update != null && update.requiresUnchangedRows);
    boolean columnsClash =
        update != null
            && update.design.evolves()
            && !Objects.equals(notes.lastEvolved(), before.history().lastEvolved());
    if (columnsClash
        || !now.hasAllOf(before.listing())
        || (alone && now.files().size() > before.listing().files().size())) {
      throw Disk.changedMeanwhile("table " + table);
    }
  }

  @Override
  public void close(CommitOutcome outcome) {
    write.close();
  }

  private final class Update implements TableUpdate {
    private final FolderDesign design;
    private final FolderListing before;
    private final Placement placement;
    private final List<StagedFile> added = new ArrayList<>();
    private final List<StoredFile> removed = new ArrayList<>();
    private boolean requiresUnchangedRows;

    Update(FolderDesign design, FolderListing before) {
      this.design = design;
      this.before = before;
      placement = write.placement(before.folder(), design.layout());
    }

    TableChange change(@Nullable NewNote note) {
      return new TableChange(before, design.layout().table().partitionBy(), added, removed, note);
    }

    @Override
    public HiveLayout layout() {
      return design.layout();
    }

    @Override
    public Placement placement() {
      return placement;
    }

    @Override
    public TaskArea taskArea() {
      return write.taskArea(before.folder(), design.layout());
    }

    @Override
    public boolean needsFile() {
      return design.needsFile();
    }

    @Override
    public void addFiles(List<StagedFile> files) {
      added.addAll(files);
    }

    @Override
    public long removeAllFiles() {
      removed.addAll(before.files());
      return oldRows.applyAsLong(design.name());
    }

    @Override
    public boolean rewritesRows() {
      return design.rewritesRows();
    }

    @Override
    public StoredRows storedRows(List<ColumnPredicate> wanted, DuckDb connection) {
      TableStore store = new TableStore(folder.io(), connection.context());
      return new FolderRows(before, design.layout(), wanted, store, removed::addAll, connection);
    }

    @Override
    public void requireUnchangedRows() {
      requiresUnchangedRows = true;
    }
  }
}
