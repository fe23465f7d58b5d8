package dev.waybill.engine.request;

import dev.waybill.api.Absent;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.options.CursorRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a load relates to earlier ones.
 *
 * @param key the columns that identify a row; empty for the table's primary key
 * @param lookback how far below the cursor to read again: a number, or an interval for times
 * @param cursorName tells apart the cursors of several sources for one table
 * @param range null unless the caller gives the cursor's values, in place of a stored one
 * @param loadId the user's name for the load, which is then done only once
 * @param absent null for the source's own default
 * @param deletes null for the default: hard in a sync, and otherwise none
 * @param changedFiles null to refuse a file that has changed
 * @param log null unless a sync follows the source's log
 */
public record RepeatOptions(
    List<String> key,
    @Nullable String cursor,
    @Nullable String lookback,
    @Nullable String cursorName,
    @Nullable CursorRange range,
    @Nullable String loadId,
    @Nullable Absent absent,
    @Nullable Deletes deletes,
    @Nullable String latestBy,
    @Nullable String replaceWhere,
    @Nullable ChangedFiles changedFiles,
    @Nullable LogOptions log) {
  /** The same for a table that lacks the cursor's column, or has no use for it. */
  RepeatOptions withoutCursor() {
    return new RepeatOptions(
        key,
        null,
        null,
        null,
        null,
        loadId,
        absent,
        deletes,
        latestBy,
        replaceWhere,
        changedFiles,
        log);
  }

  /** Whether the load goes on from a cursor that the target keeps. */
  public boolean storesCursor() {
    return cursor != null && range == null;
  }
}
