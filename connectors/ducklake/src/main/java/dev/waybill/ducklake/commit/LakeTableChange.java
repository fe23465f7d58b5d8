package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one commit does to one table. */
public final class LakeTableChange {
  private static final long NEVER = Long.MAX_VALUE;

  /**
   * Whether rows change, or only move. Each step of compaction also calls itself a flush and a
   * compaction, as the extension checks its inlined deletes against the one, and its delete files
   * against the other.
   */
  public enum Kind {
    WRITE(),
    FLUSH("inline_flush", "merge_adjacent"),
    MERGE("merge_adjacent", "inline_flush"),
    REWRITE("rewrite_delete", "inline_flush");

    @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
    final List<String> words;

    Kind(String... words) {
      this.words = List.of(words);
    }
  }

  /**
   * A file that holds rows of earlier snapshots, and is listed as if it had been there all along.
   *
   * @param partitioning the id of the one that it follows
   */
  public record Backdated(NewFile file, long begin, long partitioning, @Nullable NewFile deletes) {}

  /**
   * The one delete file that takes the place of all that is deleted of a data file.
   *
   * @param assumedSnapshot the number that it gives this commit, if it names that
   */
  record NewDeletes(
      FileEntry of, NewFile file, LakeLayout layout, @Nullable Long assumedSnapshot) {}

  private final LakeTable table;
  private final @Nullable LakeTable before;
  private final Kind kind;

  final List<NewFile> added = new ArrayList<>();
  final List<Backdated> backdated = new ArrayList<>();
  final Set<Long> endedFiles = new LinkedHashSet<>();
  final List<FileEntry> replacedFiles = new ArrayList<>();
  final Map<Long, NewDeletes> deleteFiles = new LinkedHashMap<>();
  final Map<Long, List<Long>> inlinedDeletes = new LinkedHashMap<>();
  final Map<String, List<Long>> endedInlinedRows = new LinkedHashMap<>();
  final List<String> flushedTables = new ArrayList<>();
  @Nullable InlinedInsert inlinedInsert;

  boolean endsAllInlinedRows;

  /** If set, other writers may change the table's rows so long as these entries stay. */
  @Nullable List<FileEntry> dependencies;

  /** The snapshot after which no other writer may change the table's rows. */
  long rowsAsOf = NEVER;

  /** The snapshot at which its files were listed. */
  long filesAsOf = NEVER;

  boolean followsChangedRows;
  boolean isOvertaken;

  /**
   * @param table the table after the change
   * @param before null if there was none. If the other is new, this one is dropped
   */
  public LakeTableChange(LakeTable table, @Nullable LakeTable before) {
    this(table, before, Kind.WRITE);
  }

  public LakeTableChange(LakeTable table, @Nullable LakeTable before, Kind kind) {
    this.table = table;
    this.before = before;
    this.kind = kind;
  }

  public LakeTable table() {
    return table;
  }

  public @Nullable LakeTable before() {
    return before;
  }

  Kind kind() {
    return kind;
  }

  public List<NewFile> added() {
    return added;
  }

  public void addFile(NewFile file) {
    added.add(file);
  }

  public void addFile(Backdated file) {
    backdated.add(file);
  }

  /** Takes a file out of all snapshots, as a {@link Backdated} one holds its rows. */
  public void replaceFile(FileEntry file) {
    replacedFiles.add(file);
  }

  /** The same for what one of the catalog's tables held when the files were listed. */
  public void flush(String catalogTable) {
    flushedTables.add(catalogTable);
  }

  /** Has the catalog hold the rows of the added files, in their place. */
  public void inline(InlinedInsert rows) {
    inlinedInsert = rows;
    added.clear();
  }

  /** Ends rows that a table of the catalog holds. */
  public void removeInlinedRows(String catalogTable, List<Long> rowIds) {
    endedInlinedRows.put(catalogTable, rowIds);
  }

  public void removeAllInlinedRows() {
    endsAllInlinedRows = true;
  }

  /** Lets other writers change any of the table's files but these. */
  public void dependOnlyOn(List<FileEntry> files) {
    dependencies = files;
  }

  /** Makes it a conflict if another writer changes the table's rows after a snapshot. */
  public void requireUnchangedRows(long snapshot) {
    rowsAsOf = snapshot;
  }

  /** Has such a change only overtake this one, and only once it has listed the files. */
  public void followChangedRows() {
    followsChangedRows = true;
  }

  /** Notes the snapshot at which the files that it changes were listed. */
  public void listedAt(long snapshot) {
    filesAsOf = snapshot;
  }

  public boolean isOvertaken() {
    return isOvertaken;
  }

  /** Forgets what it does to rows. */
  public void startOver() {
    Stream.of(added, endedFiles).forEach(Collection::clear);
    Stream.of(deleteFiles, inlinedDeletes, endedInlinedRows).forEach(Map::clear);
    inlinedInsert = null;
    endsAllInlinedRows = false;
    filesAsOf = NEVER;
    isOvertaken = false;
  }

  /** The data and delete files that it gives the table. */
  public List<NewFile> newFiles() {
    List<NewFile> all = new ArrayList<>(added);
    for (Backdated each : backdated) {
      all.add(each.file());
      Optional.ofNullable(each.deletes()).ifPresent(all::add);
    }
    deleteFiles.values().forEach(each -> all.add(each.file()));
    return all;
  }
}
