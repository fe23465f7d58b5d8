package dev.waybill.engine.repeat;

import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.target.TableState;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a table's loads remember, which the target stores as a {@link TableState}.
 *
 * @param cursors by name
 * @param files by their full paths
 * @param sync null unless the last load was a sync whose source can tell its changes
 * @param log null unless the last load was a sync that followed the source's log
 */
public record LoadState(
    Map<String, Cursor> cursors,
    Map<String, LoadedFile> files,
    @Nullable Sync sync,
    @Nullable Sync log,
    Rows rows) {
  public static final LoadState EMPTY = new LoadState(Map.of(), Map.of(), null, null, Rows.UNKNOWN);

  /**
   * Where the last sync left off.
   *
   * @param request a digest of the source and of the options that decide the rows
   * @param mark see {@link Changes#mark} and {@link LoggedChanges#position}
   */
  public record Sync(String request, String mark) {}

  /** What an empty table means to the next load. */
  public enum Rows {
    /** Nothing: the loads may have left it so. */
    UNKNOWN,
    /** That someone else has emptied it. */
    SOME,
    /** That its rows were taken out on purpose, as from a queue. */
    DRAINED
  }

  public static LoadState parse(TableState state) {
    return StateFormat.read(state);
  }

  public String toJson() {
    return StateFormat.write(this);
  }

  /** Whether a load would leave out some of a source's rows for it. */
  public boolean hasProgress() {
    return !cursors.isEmpty() || !files.isEmpty();
  }

  public LoadState with(String name, Cursor cursor) {
    Map<String, Cursor> changed = new TreeMap<>(cursors);
    changed.remove(Cursor.UNCLAIMED);
    changed.put(name, cursor);
    return new LoadState(changed, files, sync, log, rows);
  }

  public LoadState withFiles(Map<String, LoadedFile> all) {
    return new LoadState(cursors, all, sync, log, rows);
  }

  public LoadState with(@Nullable Sync other) {
    return new LoadState(cursors, files, other, log, rows);
  }

  public LoadState with(Rows other) {
    return new LoadState(cursors, files, sync, log, other);
  }

  public LoadState withLog(@Nullable Sync position) {
    return new LoadState(cursors, files, sync, position, rows);
  }
}
