package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.source.Changes;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.engine.log.LogPlanner;
import dev.waybill.engine.repeat.Cursor;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.repeat.ReadAgainException;
import dev.waybill.engine.repeat.StoredCondition;
import dev.waybill.engine.repeat.TargetRows;
import dev.waybill.engine.request.LoadRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one table's load reads, given what earlier loads remember, and what it will remember. */
public final class Increment {
  private final LoadRequest request;
  private final TableName table;
  private final SourceTable whole;
  private final @Nullable TableState state;
  private final LoadState memory;

  /** The same, also for a table whose rows a sync replaces. */
  private final LoadState before;

  private final boolean exists;
  private final List<String> decisions = new ArrayList<>();

  /** Each of these is null unless the load reads in that way. */
  private final @Nullable RangePlanner range;

  private final @Nullable CursorPlanner cursor;
  private final @Nullable NewFiles files;
  private final @Nullable LogPlanner log;
  private @Nullable ChangePlanner changes;
  private final Supplier<ChangePlanner> comparing;

  private final BooleanSupplier keyed;
  private @Nullable SourceTable rows;

  /**
   * @param probe gives the source's columns and key
   */
  Increment(
      LoadRequest request,
      LoadContext context,
      Target target,
      @Nullable TableState state,
      @Nullable LoggedChanges logged,
      SourceTable whole,
      TableName table,
      @Nullable ExistingTable existing,
      Supplier<ScanPlanner.Planned> probe) {
    this.request = request;
    this.table = table;
    this.whole = whole;
    this.state = state;
    exists = existing != null;
    boolean syncs = request.has(LoadRequest.Flag.SYNC);
    boolean anew = existing == null || request.replacesAll();
    TargetRows stored = existing == null ? null : new TargetRows(target, existing, context);
    TargetRows kept = anew ? null : stored;
    LoadState found =
        state == null || existing == null || (anew && !syncs)
            ? LoadState.EMPTY
            : LoadState.parse(state);
    memory = anew ? LoadState.EMPTY : found;
    keyed = () -> !request.repeat().key().isEmpty() || !probe.get().scan().primaryKey().isEmpty();
    range =
        request.repeat().range() == null
            ? null
            : new RangePlanner(request, context, target, existing);
    cursor =
        request.repeat().storesCursor()
            ? new CursorPlanner(request, context, table, kept, whole, memory)
            : null;
    if (kept != null) {
      requireRowsAsRemembered(kept);
    }
    files =
        request.has(LoadRequest.Flag.NEW_FILES)
            ? new NewFiles(request, table, asFiles(whole), kept, memory.files(), context.jobs())
            : null;
    log = logged == null ? null : new LogPlanner(request, whole, logged, found.log(), context);
    if (kept != null
        && logged() != null
        && memory.rows() == LoadState.Rows.SOME
        && !(requireNonNull(request.repeat().log()).skipsIdle()
            && requireNonNull(logged()).spool().isEmpty())
        && isSurelyEmpty(kept)) {
      requireNonNull(log).compare("the copy has been emptied");
    }
    before = found;
    comparing =
        () ->
            new ChangePlanner(
                request,
                whole,
                found.sync(),
                stored == null ? null : () -> countCurrent(stored, probe.get(), context));
    changes = syncs && cursor == null && logged() == null ? comparing.get() : null;
    narrow();
  }

  private long countCurrent(TargetRows stored, ScanPlanner.Planned source, LoadContext context) {
    StoredCondition condition = new StoredCondition(request, stored.table(), context);
    List<String> ends = Stamps.endsOf(stored.table(), source.output().columns());
    return stored.count(
        request.mode().isKeyed() && condition.obstacle() == null
            ? condition.choice(ends)
            : new TargetRows.Choice(null, false, ends, null));
  }

  private void requireRowsAsRemembered(TargetRows stored) {
    boolean knowsFiles = !request.has(LoadRequest.Flag.NEW_FILES) || !memory.files().isEmpty();
    if (request.mode() == Mode.APPEND
        && !(knowsFiles && (cursor == null || cursor.knowsWhatIsLoaded()))
        && !stored.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s has rows, but no record of which of this source's they are, so appending would repeat them; load once with --mode replace and the same options, or use --mode merge%s"
              .formatted(
                  table,
                  memory.cursors().isEmpty()
                      ? ""
                      : ", or give --cursor-name: %s to go on with an earlier source's cursor, or a new name for another source"
                          .formatted(String.join(" or ", memory.cursors().keySet()))));
    }
    // A merge that deletes compares all keys, and so finds what the table lacks.
    if (request.isIncremental()
        && request.deletes() == Deletes.KEEP
        && memory.rows() == LoadState.Rows.SOME
        && memory.hasProgress()
        && isSurelyEmpty(stored)) {
      throw new LoadException(
          ErrorCode.STATE_MISMATCH,
          "table %s is empty, but its loads have left rows in it, and this one would go on after those; to start over, run waybill state %2$s --table %1$s --reset, or if its rows are taken out on purpose, the same with --drained"
              .formatted(table, request.target()));
    }
  }

  private static boolean isSurelyEmpty(TargetRows stored) {
    try {
      return stored.isEmpty();
    } catch (LoadException e) {
      if (e.code() != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      // This user may only add rows.
      return false;
    }
  }

  private static FileSet asFiles(SourceTable source) {
    if (source instanceof FileSet files) {
      return files;
    }
    throw new LoadException(
        ErrorCode.INVALID_OPTION,
        "--new-files needs files as the source; for %s use --cursor"
            .formatted(source.name().description()));
  }

  private void narrow() {
    SourceTable chosen = files == null ? whole : files.toRead();
    Changes found = changes == null ? null : changes.found();
    LoggedChanges.Rows logged = logged();
    if (logged != null) {
      rows = logged.spool().isEmpty() ? null : logged.current();
    } else if (chosen == null || (changes != null && changes.isIdle(request))) {
      rows = null;
    } else if (range != null) {
      rows = range.narrow(chosen);
    } else if (cursor != null) {
      rows = cursor.narrow(chosen, keyed);
      if (rows == null && request.deletes() != Deletes.KEEP) {
        readWhole("nothing is new, and deletes need the columns of some row");
      }
    } else {
      rows = found == null ? chosen : found.rows();
    }
  }

  /** The part of the source that may hold something new; null if there is none. */
  @Nullable SourceTable rows() {
    return rows;
  }

  /** Whether some of the source's rows are left unread, as the table is taken to have them. */
  boolean narrows() {
    return cursor != null ? cursor.narrows() : changes != null && changes.found() != null;
  }

  /** Null unless the table takes its changes from the source's log. */
  LoggedChanges.@Nullable Rows logged() {
    return log == null ? null : log.rows();
  }

  /** Whether only the rows are read that a cursor, the source or its log shows to have changed. */
  boolean isPartial() {
    return logged() != null || narrows();
  }

  /** Has the table compared in place of its log, and returns whether this is a change. */
  boolean leaveLog(String reason) {
    if (logged() == null) {
      return false;
    }
    requireNonNull(log).compare(reason);
    changes = comparing.get();
    narrow();
    return true;
  }

  /**
   * Starts the load again, to compare the table, unless each row that the log names has arrived.
   */
  public void requireLoggedRows(long staged, boolean hasRejected) {
    LoggedChanges.Rows logged = logged();
    // The log's deletes would take in the stored row of one that is missing.
    if (logged != null
        && (hasRejected || (request.where() == null && staged < logged.spool().rowsLeft()))) {
      leaveLog(
          hasRejected ? "a changed row is rejected" : "the table lacks a row that the log has");
      throw new ReadAgainException();
    }
  }

  /** How many rows the source has, if it has told so with its changes. */
  public OptionalLong total() {
    Changes found = changes == null ? null : changes.found();
    return found == null ? OptionalLong.empty() : OptionalLong.of(found.total());
  }

  /** See {@link Changes#keys}. */
  @Nullable SourceTable keys() {
    Changes found = changes == null ? null : changes.found();
    return found == null ? null : found.keys();
  }

  void readWhole(String reason) {
    if (cursor != null) {
      cursor.startOver(reason);
    } else if (changes != null) {
      changes.readWhole(reason);
    }
    narrow();
  }

  /**
   * Looks at the columns that a plan has found.
   *
   * @return whether the source is to be read otherwise, and so must be planned again
   */
  boolean reconsider(
      @Nullable Column cursorColumn,
      List<Column> columns,
      List<ColumnChange> columnChanges,
      List<String> notices) {
    if (cursor == null || cursorColumn == null) {
      return false;
    }
    if (cursor.adopt(cursorColumn)) {
      narrow();
      return true;
    }
    String reason = narrows() && files == null ? cursor.whyRefill(columns, columnChanges) : null;
    if (reason != null && request.mode().isKeyed() && !request.has(LoadRequest.Flag.INSERT_ONLY)) {
      readWhole(reason);
      return true;
    }
    if (reason != null) {
      notices.add(
          reason
              + ", and this load changes no old row; to fill it there, load once with --mode replace and the same options");
    }
    return false;
  }

  /**
   * Has the next attempt go without the file that a failure is about. False if it is about none.
   */
  boolean setAside(LoadException failure) {
    boolean found = files != null && files.setAside(failure);
    if (found) {
      narrow();
    }
    return found;
  }

  /** The files that were set aside whole. */
  public List<Rejection> badFiles() {
    return files == null ? List.of() : files.rejections();
  }

  /** See {@link NewFiles#replacedNames}. */
  List<String> replacedFiles() {
    return files == null ? List.of() : files.replacedNames();
  }

  /** Which rows to leave out, for a cursor or a merge. {@code key} is empty if rows have none. */
  Deduplication deduplication(
      @Nullable Column cursorColumn,
      @Nullable Column latest,
      List<Column> columns,
      List<Column> key,
      KeyColumns names) {
    List<Column> mergeKey = request.mode().isKeyed() ? key : List.of();
    if (cursorColumn != null && range != null) {
      return new Deduplication(
          latest,
          null,
          range.window(cursorColumn, identity(cursorColumn, columns, key), !key.isEmpty(), names),
          mergeKey);
    }
    return new Deduplication(
        latest,
        cursorColumn == null
            ? null
            : requireNonNull(cursor).plan(cursorColumn, columns, key, names),
        null,
        mergeKey);
  }

  /** The columns by which an append knows a row again. */
  static List<Column> identity(Column cursor, List<Column> columns, List<Column> key) {
    return key.isEmpty()
        ? columns
        : Stream.concat(key.stream(), Stream.of(cursor)).distinct().toList();
  }

  /** The version of the state that this load builds on; 0 if there is none. */
  long version() {
    return state == null || (exists && !request.isIncremental() && !request.replacesAll())
        ? 0
        : state.version();
  }

  public boolean syncs() {
    return request.has(LoadRequest.Flag.SYNC);
  }

  void decide(List<String> more) {
    decisions.addAll(more);
  }

  public List<String> decisions() {
    List<String> all = new ArrayList<>(decisions);
    if (files != null) {
      all.add(files.decision());
    }
    if (log != null && exists) {
      all.add(log.decision());
    }
    if (changes != null) {
      all.add(changes.decision());
    }
    if (cursor != null) {
      boolean first = cursor.decisions().isEmpty() && request.has(LoadRequest.Flag.SYNC);
      all.addAll(
          first ? List.of("read whole, as the cursor has no value yet") : cursor.decisions());
    }
    return all;
  }

  List<String> notices() {
    if (log == null && before.log() != null) {
      return List.of(
          "this load ends the table's place in its source's log; unless a sync with --log goes on, run that once with --drop-log, or PostgreSQL keeps its log for ever");
    }
    return files == null ? List.of() : files.notices();
  }

  /**
   * The state to commit with the rows; null if it stays as it is.
   *
   * @param report null if the table has nothing new
   */
  public @Nullable TableState next(@Nullable Cursor moved, @Nullable TableReport report) {
    if (report == null && log != null) {
      return stateOf(before.withLog(log.next()));
    }
    if (report == null && (!exists || files == null)) {
      return null;
    }
    LoadState next = moved == null ? memory : memory.with(requireNonNull(cursor).name(), moved);
    if (files != null) {
      next = next.withFiles(files.remembered());
    }
    if (report != null) {
      // Rows that were left out must be read again, and any other load may have changed rows behind
      // a sync.
      next =
          next.with(
              changes == null || report.rowsLoaded() < report.rowsRead() ? null : changes.next());
      next = next.withLog(log == null ? null : log.next());
      next =
          next.with(next.hasProgress() || log != null ? rowsAfter(report) : LoadState.Rows.UNKNOWN);
    }
    // A merge may write rows and leave its cursor where it was. The new version then keeps it from
    // undoing a load that has meanwhile merged later ones.
    boolean merged =
        report != null
            && request.mode().isKeyed()
            && (moved != null || request.has(LoadRequest.Flag.SYNC));
    boolean startsAnew = state != null && (!exists || request.replacesAll());
    if (!merged
        && (startsAnew
            ? next.toJson().equals(requireNonNull(state).text())
            : next.equals(memory))) {
      return null;
    }
    return stateOf(next);
  }

  private TableState stateOf(LoadState next) {
    return new TableState(table, state == null ? 1 : state.version() + 1, next.toJson());
  }

  private LoadState.Rows rowsAfter(TableReport report) {
    MergeCounts merged = report.merged();
    boolean removed =
        !Objects.equals(report.rowsRemoved(), 0L) || (merged != null && merged.deleted() > 0);
    if (memory.rows() == LoadState.Rows.DRAINED || (report.rowsLoaded() == 0 && !removed)) {
      return memory.rows();
    }
    return report.rowsLoaded() > 0 ? LoadState.Rows.SOME : LoadState.Rows.UNKNOWN;
  }
}
