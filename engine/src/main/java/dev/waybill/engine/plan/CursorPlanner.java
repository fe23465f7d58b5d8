package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.OpenTransactions;
import dev.waybill.api.source.OpenTransactions.Reach;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.repeat.Cursor;
import dev.waybill.engine.repeat.CursorNames;
import dev.waybill.engine.repeat.CursorWindow;
import dev.waybill.engine.repeat.LateRows;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.repeat.Overlap;
import dev.waybill.engine.repeat.TargetRows;
import dev.waybill.engine.repeat.Unfinished;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.DuckDb;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stored {@code --cursor} for one table: where the load starts, and how it finds late rows. */
final class CursorPlanner {
  /** Whether some table has had late rows, after which the others expect theirs. */
  private static final class Lateness {
    volatile boolean found;
  }

  private final LoadRequest request;
  private final LoadContext context;
  private final TableName table;
  private final @Nullable TargetRows stored;
  private final SourceTable source;
  private final CursorNames names;
  private final String name;
  private final boolean appends;
  private final boolean drained;
  private final Instant clock;
  private final @Nullable OpenTransactions open;
  private final Lateness lateness;
  private final List<String> decisions = new ArrayList<>();
  private @Nullable Cursor last;

  /** Whether rows below the start are kept, down to {@link #floor}. */
  private boolean searches;

  private @Nullable String floor;
  private @Nullable String leastLate;
  private @Nullable String start;

  /**
   * @param stored null if none of the table's rows outlast the load
   */
  CursorPlanner(
      LoadRequest request,
      LoadContext context,
      TableName table,
      @Nullable TargetRows stored,
      SourceTable source,
      LoadState memory) {
    this.request = request;
    this.context = context;
    this.table = table;
    this.stored = stored;
    this.source = source;
    names = new CursorNames(request, source);
    name = names.among(memory.cursors());
    appends = !request.mode().isKeyed();
    drained = memory.rows() == LoadState.Rows.DRAINED;
    lateness = context.shared(Lateness.class, Lateness.class, Lateness::new);
    OpenTransactions listed = source.openTransactions();
    open =
        listed != null && listed.reach() == Reach.UNKNOWN && request.repeat().lookback() != null
            ? null
            : listed;
    clock = source.clock();
    last = memory.cursors().getOrDefault(name, memory.cursors().get(Cursor.UNCLAIMED));
    if (last != null
        && !last.column().isEmpty()
        && !last.column().equalsIgnoreCase(request.repeat().cursor())) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s has been loaded by --cursor %s; keep to it, or start anew with %s"
              .formatted(
                  table,
                  Texts.quote(last.column()),
                  appends ? "--mode replace" : "waybill state --reset"));
    }
    if (last != null && CursorWindow.isAhead(last, clock, DuckDb.of(context))) {
      startOver("the stored cursor %s is in the future".formatted(last.value()));
    }
  }

  String name() {
    return name;
  }

  /** Whether an append can tell which of the source's rows the table has. */
  boolean knowsWhatIsLoaded() {
    return last == null ? request.repeat().cursorName() != null : last.seen() != null;
  }

  /** Has all rows read, and compared with the table's. */
  void startOver(String reason) {
    if (last != null && last.value() != null) {
      last = last.movedTo(null);
      decisions.clear();
      decisions.add("read whole, as " + reason);
    }
  }

  private Overlap overlap(DataType type) {
    return Overlap.of(request.repeat().lookback(), open == null, type);
  }

  /** Whether rows are left unread. */
  boolean narrows() {
    return start != null && !(searches && floor == null && source instanceof FileSet);
  }

  /**
   * The part of the source that may hold something new; null if there is none.
   *
   * @param keyed whether its rows have a key
   */
  @Nullable SourceTable narrow(SourceTable rows, BooleanSupplier keyed) {
    Cursor from = last;
    start =
        from == null
            ? null
            : CursorWindow.start(from, overlap(from.type()), appends, DuckDb.of(context));
    searches = false;
    if (from == null || start == null || from.column().isEmpty()) {
      return rows;
    }
    // After --select, the cursor may not be a column of the source. An API's cursor parameter works
    // without one.
    boolean bounded =
        request.rest().cursorParameter() != null
            || (request.select() == null
                && (CursorWindow.ordersAlikeEverywhere(from.type()) || rows.takesAnyBound()));
    LowerBound bound = new LowerBound(from.column(), from.type(), start);
    decisions.clear();
    if (request.has(LoadRequest.Flag.NEW_FILES) || isNewFolder(from)) {
      searches = true;
      floor = null;
      describe(from, request.has(LoadRequest.Flag.NEW_FILES));
      return rows;
    }
    Unfinished unfinished = from.notes().unfinished();
    if (unfinished != null) {
      floor = earlier(unfinished.floor(), start, from.type());
      LowerBound lowest = floor == null ? null : new LowerBound(from.column(), from.type(), floor);
      SourceTable late =
          bounded
              ? rows.withLateRows(
                  bound, lowest, unfinished.mark(), appends && !keyed.getAsBoolean())
              : null;
      // Rows that were drained from the table would look late.
      searches = late != null || !(drained && appends);
      if (searches) {
        describe(from, false);
        return late != null ? late : bounded && lowest != null ? rows.from(lowest) : rows;
      }
    }
    describe(from, false);
    SourceTable newer = bounded ? rows.from(bound) : rows;
    return newer.isKnownEmpty() ? null : newer;
  }

  private @Nullable String earlier(@Nullable String one, String other, DataType type) {
    return one == null ? null : CursorWindow.lesser(one, other, type, DuckDb.of(context));
  }

  private boolean isNewFolder(Cursor from) {
    String folder = from.notes().folder();
    return request.repeat().cursorName() == null
        && !request.has(LoadRequest.Flag.NEW_FILES)
        && !drained
        && !folder.isEmpty()
        && !folder.equals(names.folder());
  }

  private void describe(Cursor from, boolean readsAll) {
    if (readsAll) {
      decisions.add(
          "the new files are read whole, whatever their %s".formatted(Texts.quote(from.column())));
      return;
    }
    String amount = overlap(from.type()).amount();
    String late;
    if (open != null) {
      late = searches ? ", and the rows of transactions that were open during the last load" : "";
    } else if (request.repeat().lookback() != null) {
      late = "";
    } else if (amount == null) {
      late = "; a row that arrives later with a smaller value is missed, as text has no overlap";
    } else {
      late =
          "; that overlaps the last load, which reached %s, by %s%s, and --lookback changes it"
              .formatted(
                  Texts.printable(String.valueOf(from.value())), appends ? "up to " : "", amount);
    }
    decisions.add(
        "read by the cursor, where %s is at least %s, or NULL%s"
            .formatted(Texts.quote(from.column()), Texts.printable(String.valueOf(start)), late));
  }

  /**
   * Why the stored rows need the source's values anew, if they do.
   *
   * @param columns as the source now has them
   */
  @Nullable String whyRefill(List<Column> columns, List<ColumnChange> changes) {
    for (ColumnChange change : changes) {
      // The target's spelling of the old values need not be the source's.
      if (change.kind() == ColumnChange.Kind.WIDEN
          && change.type().kind() == TypeKind.VARCHAR
          && !appends
          && !(source instanceof FileSet)) {
        return "column %s becomes text".formatted(Texts.quote(change.column()));
      }
    }
    List<String> before = last == null ? List.of() : last.notes().columns();
    // A database's ALTER may have been committed by a load that then failed.
    Stream<String> unknown =
        before.isEmpty()
            ? Stream.empty()
            : columns.stream().map(Column::name).filter(column -> !before.contains(column));
    return Stream.concat(
            changes.stream()
                .filter(
                    change ->
                        change.kind() == ColumnChange.Kind.ADD && !Stamps.isStamp(change.column()))
                .map(ColumnChange::column),
            unknown)
        .findFirst()
        .map(column -> "column %s is new".formatted(Texts.quote(column)))
        .orElse(null);
  }

  /**
   * Whether the stored cursor takes its type only now, so that the source must be narrowed again.
   */
  boolean adopt(Column cursor) {
    if (last == null || last.value() == null) {
      return false;
    }
    if (last.column().isEmpty()) {
      last = CursorWindow.setByHand(last.of(cursor), last.value(), DuckDb.of(context));
      return true;
    }
    if (last.type().kind() == TypeKind.VARCHAR && cursor.type().kind().hasDate()) {
      startOver("the cursor was text until now");
      return true;
    }
    return false;
  }

  /**
   * @param key empty if the rows have none
   */
  Deduplication.StoredCursor plan(
      Column cursor, List<Column> columns, List<Column> key, KeyColumns targetNames) {
    DuckDb duckDb = DuckDb.of(context);
    List<Column> identity = !appends ? key : Increment.identity(cursor, columns, key);
    CursorWindow window =
        new CursorWindow(cursor, identity, last, overlap(cursor.type()), appends, clock);
    window.validate(duckDb);
    Cursor.Notes notes =
        new Cursor.Notes(
            names.database(),
            names.folder(),
            Connectors.hasTables(request) && !appends
                ? columns.stream().map(Column::name).toList()
                : List.of(),
            open == null ? null : Unfinished.after(last, open),
            false);
    Cursor from = last;
    LateRows late = null;
    if (from != null && stored != null) {
      boolean checksFolder = searches && isNewFolder(from);
      boolean byHand = appends && from.notes().setByHand();
      if (checksFolder || byHand || (searches && appends)) {
        String zone =
            byHand
                ? "true"
                : checksFolder && request.repeat().lookback() == null
                    ? window.isBelow(from.value())
                    : window.isBelowStart(duckDb);
        boolean expected = byHand || lateness.found;
        late =
            new LateRows(
                window,
                zone,
                expected
                    ? storedHashes(
                        window, cursor, identity, targetNames, byHand && !searches ? start : floor)
                    : null,
                least -> {
                  leastLate = least;
                  lateness.found = true;
                },
                key.isEmpty() && !(source instanceof FileSet),
                checksFolder ? this::foreignRows : null);
      }
    }
    return new Deduplication.StoredCursor(window, searches ? floor : start, late, notes);
  }

  private String storedHashes(
      CursorWindow window,
      Column cursor,
      List<Column> identity,
      KeyColumns targetNames,
      @Nullable String lowest) {
    List<Column> columns = Stream.concat(identity.stream(), Stream.of(cursor)).distinct().toList();
    String least = leastLate != null ? leastLate : lowest;
    LowerBound bound =
        least == null || !CursorWindow.ordersAlikeEverywhere(cursor.type())
            ? null
            : new LowerBound(targetNames.targetName(cursor), cursor.type(), least);
    return requireNonNull(stored)
        .read(
            targetNames.targetNames(columns),
            columns,
            TargetRows.Choice.from(bound),
            (rows, duckDb) -> TargetRows.keep(window.hashes(rows), duckDb));
  }

  private LoadException foreignRows(long rows) {
    return new LoadException(
        ErrorCode.STATE_MISMATCH,
        "%s has %s below the cursor that table %s lacks, and the cursor is that of another folder; if this is another source, give it a cursor of its own with --cursor-name NAME, and if it is the same, go on with --cursor-name %s"
            .formatted(source.name().description(), Texts.count(rows, "row"), table, name));
  }

  List<String> decisions() {
    return decisions;
  }
}
