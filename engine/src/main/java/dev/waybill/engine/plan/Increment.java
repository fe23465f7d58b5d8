package dev.waybill.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.Cursor;
import dev.waybill.engine.repeat.CursorWindow;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.RepeatOptions;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.scan.ScanQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one table's load reads, given what earlier loads remember, and what it will remember. */
public final class Increment {
  private final LoadRequest request;
  private final RepeatOptions options;
  private final LoadContext context;
  private final TableName table;

  /** Null unless the caller gives the cursor's values. */
  private final @Nullable RangePlanner range;

  private final @Nullable TableState stored;
  private final LoadState memory;
  private final String cursorName;
  private final Map<String, String> newFiles = new TreeMap<>();
  private final List<String> decisions = new ArrayList<>();

  Increment(
      LoadRequest request,
      LoadContext context,
      Target target,
      @Nullable TableState stored,
      SourceTable source,
      TableName table,
      @Nullable ExistingTable existing) {
    this.request = request;
    this.options = request.repeat();
    this.context = context;
    this.table = table;
    range = options.range() == null ? null : new RangePlanner(request, context, target, existing);
    this.stored = stored;
    boolean anew = startsAnew(request, existing);
    memory = stored == null || anew ? LoadState.EMPTY : LoadState.parse(stored);
    cursorName =
        options.cursorName() != null
            ? options.cursorName()
            : options.cursor() == null ? "" : defaultCursorName(source);
    if (!anew && request.mode() == Mode.APPEND && !knowsWhatIsLoaded() && hasRows(target)) {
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
  }

  /** Whether none of a table's old rows outlast the load. */
  static boolean startsAnew(LoadRequest request, @Nullable ExistingTable existing) {
    return existing == null || request.mode() == Mode.REPLACE;
  }

  /** Tells sources apart, so that one's cursor never hides another's rows. */
  private String defaultCursorName(SourceTable rows) {
    SourceName source = rows.name();
    List<String> parts =
        new ArrayList<>(
            List.of(String.valueOf(request.selection().query()), String.valueOf(request.where())));
    if (source.database() != null
        || source.schema() != null
        || (request.selection().query() != null && !request.sources().isEmpty())) {
      parts.addAll(
          List.of(
              request
                  .sources()
                  .get(0)
                  .toString()
                  .replaceFirst("//.*@", "//")
                  .replaceFirst("\\?.*", ""),
              String.valueOf(source.schema()),
              String.valueOf(source.table())));
    }
    if (!rows.variant().isEmpty()) {
      parts.add(rows.variant());
    }
    return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(UTF_8))
        .toString()
        .substring(0, 8);
  }

  private boolean knowsWhatIsLoaded() {
    Cursor last = lastCursor();
    boolean cursorKnown =
        !options.storesCursor()
            || (last == null ? options.cursorName() != null : last.seen() != null);
    return cursorKnown && (!request.has(LoadRequest.Flag.NEW_FILES) || !memory.files().isEmpty());
  }

  private boolean hasRows(Target target) {
    try (Closer closer = new Closer()) {
      Scan scan =
          closer.add(target.openTable(table, List.of())).tables().get(0).plan(ReadRequest.DEFAULT);
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      return duckDb.queryLong(
              "SELECT count(*) FROM (%s LIMIT 1)"
                  .formatted(ScanQuery.openStrictly(scan, duckDb, closer)))
          > 0;
    }
  }

  private @Nullable Cursor lastCursor() {
    Cursor last = options.storesCursor() ? memory.cursors().get(cursorName) : null;
    if (last != null && !last.column().equalsIgnoreCase(options.cursor())) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s has been loaded by --cursor %s; keep to it, or start anew with --mode replace"
              .formatted(table, Texts.quote(last.column())));
    }
    return last;
  }

  /** The part of the source that may hold something new; null if there is none. */
  @Nullable SourceTable narrow(SourceTable source, List<String> notices) {
    SourceTable chosen =
        request.has(LoadRequest.Flag.NEW_FILES) ? onlyNewFiles(source, notices) : source;
    if (chosen != null && range != null) {
      return range.narrow(chosen);
    }
    Cursor last = lastCursor();
    if (chosen == null || last == null) {
      return chosen;
    }
    String start =
        CursorWindow.start(
            last, options.lookback(), request.mode() != Mode.MERGE, DuckDb.of(context));
    if (start == null) {
      return chosen;
    }
    decisions.add(
        "read where %s is at least %s, or NULL%s"
            .formatted(
                Texts.quote(last.column()),
                Texts.printable(start),
                options.lookback() == null
                    ? "; rows that commit later with a smaller value need --lookback"
                    : ""));
    // After --select, the cursor may not be a column of the source. An API's cursor parameter works
    // without one.
    boolean bounded =
        request.rest().cursorParameter() != null
            || (request.select() == null
                && (CursorWindow.ordersAlikeEverywhere(last.type()) || chosen.takesAnyBound()));
    if (!bounded) {
      return chosen;
    }
    SourceTable newer = chosen.from(new LowerBound(last.column(), last.type(), start));
    return newer.isKnownEmpty() ? null : newer;
  }

  private @Nullable SourceTable onlyNewFiles(SourceTable source, List<String> notices) {
    if (!(source instanceof FileSet files)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--new-files needs files as the source; for %s use --cursor"
              .formatted(source.name().description()));
    }
    Map<String, String> versions = files.versions();
    versions.forEach(
        (file, version) -> {
          String loaded = memory.files().get(file);
          if (loaded == null) {
            newFiles.put(file, version);
          } else if (!loaded.equals(version)) {
            notices.add(
                "%s has changed since it was loaded, and is not loaded again; to take the change, load it by its name with --mode merge"
                    .formatted(Texts.printable(file)));
          }
        });
    decisions.add(
        "%s of %s not loaded before"
            .formatted(newFiles.size(), Texts.count(versions.size(), "file")));
    return newFiles.isEmpty() ? null : files.only(newFiles.keySet());
  }

  /** Which rows to leave out, for a cursor or a merge. {@code key} is empty if rows have none. */
  Deduplication deduplication(
      @Nullable Column cursor, List<Column> columns, List<Column> key, KeyColumns names) {
    boolean merges = request.mode() == Mode.MERGE;
    List<Column> mergeKey = merges ? key : List.of();
    if (cursor == null) {
      return new Deduplication(null, null, null, mergeKey);
    }
    List<Column> identity =
        key.isEmpty()
            ? columns
            : Stream.concat(key.stream(), Stream.of(cursor)).distinct().toList();
    if (range != null) {
      return new Deduplication(
          cursor, null, range.window(cursor, identity, !key.isEmpty(), names), mergeKey);
    }
    CursorWindow window =
        new CursorWindow(cursor, identity, lastCursor(), options.lookback(), !merges);
    window.validate(DuckDb.of(context));
    return new Deduplication(cursor, window, null, mergeKey);
  }

  /** The version of the state that this load builds on; 0 if there is none. */
  long version() {
    return stored == null ? 0 : stored.version();
  }

  public List<String> decisions() {
    return decisions;
  }

  /** The state to commit with the rows; null if it stays as it is. */
  public @Nullable TableState next(@Nullable Cursor cursor) {
    LoadState next =
        (cursor == null ? memory : memory.with(cursorName, cursor)).withFiles(newFiles);
    // A merge may write rows and leave its cursor where it was. The new version then keeps it from
    // undoing a load that has meanwhile merged later ones.
    boolean merged = cursor != null && request.mode() == Mode.MERGE;
    if (!merged
        && (stored == null ? next.equals(LoadState.EMPTY) : next.toJson().equals(stored.text()))) {
      return null;
    }
    return new TableState(table, stored == null ? 1 : stored.version() + 1, next.toJson());
  }
}
