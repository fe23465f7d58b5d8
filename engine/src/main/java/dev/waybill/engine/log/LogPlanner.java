package dev.waybill.engine.log;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.source.SourceTable;
import dev.waybill.engine.repeat.LoadState;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.resume.Fingerprints;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.Condition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a table takes its changes from the log, or is compared with its source. */
public final class LogPlanner {
  private final LoggedChanges logged;
  private final String digest;
  private @Nullable String whyCompared;

  /**
   * @param request the one for this table
   * @param last where the last run left off; null if none has
   */
  public LogPlanner(
      LoadRequest request,
      SourceTable source,
      LoggedChanges logged,
      LoadState.@Nullable Sync last,
      LoadContext context) {
    this.logged = logged;
    digest = Fingerprints.sync(request, source);
    LoggedChanges.Rows rows = logged.rows();
    if (rows == null) {
      whyCompared = logged.whyNot();
    } else if (last == null || !last.mark().equals(rows.since())) {
      throw new LoadException(
          ErrorCode.CONFLICT,
          "another sync of %s committed first, so this one loaded nothing; run it again"
              .formatted(source.name().description()));
    } else if (!last.request().equals(digest)) {
      whyCompared = "the sync's options have changed";
    } else if (!isStable(request.where(), context)) {
      whyCompared = "--where may choose other rows while none changes";
    } else if (rows.spool().isEmpty()) {
      whyCompared = null;
    } else if (!request.mode().isKeyed()) {
      whyCompared = "the table is replaced";
    } else if (rows.key().stream()
        .anyMatch(
            name -> request.declaredTypes().keySet().stream().anyMatch(name::equalsIgnoreCase))) {
      whyCompared = "--type changes its key";
    }
  }

  private static boolean isStable(@Nullable String where, LoadContext context) {
    if (where == null) {
      return true;
    }
    List<Condition> parts = Condition.conjuncts(where, DuckDb.of(context));
    return !parts.isEmpty()
        && parts.stream().allMatch(part -> part.dependsOnlyOnItsColumns(Set.of()));
  }

  /** Null if the table is compared. */
  public LoggedChanges.@Nullable Rows rows() {
    return whyCompared == null ? logged.rows() : null;
  }

  public void compare(String reason) {
    whyCompared = reason;
  }

  public String decision() {
    return whyCompared == null ? "read from the log" : "not read from the log, as " + whyCompared;
  }

  public LoadState.Sync next() {
    return new LoadState.Sync(digest, logged.position());
  }
}
