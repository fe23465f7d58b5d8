package dev.waybill.api.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How a source's log is to be followed.
 *
 * @param name for what a first run makes in the source: lower-case letters, digits and underscores
 * @param isNamed whether the user gave it, so that no stored name takes its place
 * @param read has the select list and the condition with which rows will be read
 * @param positions gives the stored {@link LoggedChanges#position} of those tables that have one
 * @param dryRun whether nothing in the source may change
 */
public record LogRequest(
    String name,
    boolean isNamed,
    ReadRequest read,
    Function<List<SourceTable>, Map<SourceName, String>> positions,
    Supplier<ChangeSpool> spools,
    boolean dryRun) {
  /** The refusal for a log that no longer reaches back to the stored positions. */
  public static LoadException gap(String cause) {
    return new LoadException(
        ErrorCode.STATE_MISMATCH,
        cause
            + ", so changes would be missed; to start over, run this sync once with --drop-log in place of --log, and then as before, which compares all rows");
  }

  /** The refusal for a database that is not ready, with what puts that right. */
  public static LoadException notSetUp(
      String server, List<String> problems, List<String> statements) {
    return new LoadException(
        ErrorCode.ACCESS_DENIED,
        "cannot follow the log of %s: %s; have an administrator run: %s"
            .formatted(server, String.join(", and ", problems), String.join(" ", statements)));
  }
}
