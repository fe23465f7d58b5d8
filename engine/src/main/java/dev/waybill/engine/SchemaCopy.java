package dev.waybill.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.Migration;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.target.MigrationRequest.Scope;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.plan.Planner;
import dev.waybill.engine.rejects.Rejects;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.LoadRequest.Flag;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.Renaming;
import dev.waybill.engine.stage.ComputedCheck;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a migration adds to the ordinary loads of its tables. */
public final class SchemaCopy {

  /** A remedy that names one of these does not work in a migration. */
  private static final Pattern OTHER_OPTIONS =
      Pattern.compile("; [^;]*--(?:select|where|evolve|mode|table)\\b[^;]*");

  private final LoadRequest request;
  private final List<SourceTable> tables;

  private final Map<TableName, SourceTable> byTargetName = new HashMap<>();

  /** Null while the migration goes on as a sync. */
  private final @Nullable Migration migration;

  SchemaCopy(
      LoadRequest request,
      LoadContext context,
      Source source,
      @Nullable LogSource log,
      OpenTarget target) {
    this.request = request;
    Set<SourceName> views = source.selectedViews();
    tables = source.tables().stream().filter(table -> !views.contains(table.name())).toList();
    boolean hasBegun = log != null && !log.isNew();
    if (request.has(Flag.CUT_OVER) && !hasBegun) {
      throw nothingToCutOver(request);
    }
    migration =
        hasBegun && !request.has(Flag.CUT_OVER)
            ? null
            : target.target().migrate(migrationRequest(context, source, target, scope(log)));
  }

  /** The refusal of a cut-over in a target whose tables have no position in a log. */
  public static LoadException nothingToCutOver(LoadRequest request) {
    return new LoadException(
        ErrorCode.STATE_MISMATCH,
        "%s has no migration that is waiting to be cut over; start one with --log"
            .formatted(request.target()));
  }

  private Scope scope(@Nullable LogSource log) {
    return request.has(Flag.CUT_OVER)
        ? Scope.CUT_OVER
        : log == null ? Scope.WHOLE : Scope.BEFORE_SYNC;
  }

  private MigrationRequest migrationRequest(
      LoadContext context, Source source, OpenTarget target, Scope scope) {
    List<TableName> wanted = Planner.names(request, context, tables, target.target());
    Map<TableName, TableName> names = new HashMap<>();
    for (int i = 0; i < tables.size(); i++) {
      SourceName own = tables.get(i).name();
      names.put(new TableName(own.schema(), requireNonNull(own.table())), wanted.get(i));
      byTargetName.put(wanted.get(i), tables.get(i));
    }
    return new MigrationRequest(
        source.schema(target.abilities().system()),
        request.sources().get(0).toString(),
        names,
        new Renaming(request, target.target())::of,
        request.declaredTypes().keySet().stream().map(UniqueNames::fold).collect(toSet()),
        scope,
        request.rejectsFile() != null,
        request.has(Flag.RESUME),
        request.has(Flag.DRY_RUN));
  }

  /** Those whose rows are loaded. */
  List<SourceTable> tables() {
    return tables;
  }

  @Nullable Migration migration() {
    return migration;
  }

  @Nullable ComputedCheck computedCheck(LoadContext context) {
    return migration == null ? null : new ComputedCheck(migration, byTargetName, context);
  }

  Waybill.@Nullable Schema report() {
    return migration == null ? null : migration.report();
  }

  /** Adds what waits for the rows, and accounts for those that break a constraint. */
  List<TableReport> finish(
      Transaction transaction, List<TableReport> loaded, @Nullable Rejects rejects) {
    if (migration == null) {
      return loaded;
    } else if (request.has(Flag.CUT_OVER)) {
      loaded.forEach(SchemaCopy::requireUnchanged);
    }
    Map<TableName, Long> removed = new HashMap<>();
    transaction.finishMigration(
        (table, row) -> {
          requireNonNull(rejects).add(table, row);
          removed.merge(table, 1L, Long::sum);
        });
    List<TableReport> reports =
        loaded.stream()
            .map(table -> accounted(table, removed.getOrDefault(table.name(), 0L)))
            .toList();
    reports.forEach(request.maxRejects()::requireShare);
    return reports;
  }

  /**
   * A run has caught up just before, so any change now is one that the application is still making.
   */
  private static void requireUnchanged(TableReport table) {
    MergeCounts merged = table.merged();
    boolean wasReplaced =
        !Objects.equals(table.rowsRemoved(), 0L)
            && merged != null
            && merged.inserted() == merged.deleted();
    if (merged != null
        && !wasReplaced
        && merged.inserted() + merged.updated() + merged.deleted() > 0) {
      throw new LoadException(
          ErrorCode.STATE_MISMATCH,
          "%s is still being written to, and what comes after the cut-over would be lost; stop the application's writes, and cut over again"
              .formatted(table.source()));
    }
  }

  /**
   * The report without the rows that were removed again, and without DDL, as the waybill has all.
   */
  static TableReport accounted(TableReport table, long removed) {
    MergeCounts merged = table.merged();
    return new TableReport(
        table.name(),
        table.source(),
        table.created(),
        table.rowsLoaded() - removed,
        table.rowsRejected() + removed,
        table.skipped(),
        merged == null
            ? null
            : new MergeCounts(
                merged.inserted() - removed,
                merged.updated(),
                merged.unchanged(),
                merged.deleted()),
        table.columns(),
        List.of(),
        table.decisions(),
        table.notices().stream()
            .map(notice -> OTHER_OPTIONS.matcher(notice).replaceAll(""))
            .toList(),
        table.rowsRemoved(),
        table.rejectsFile());
  }

  /** A failure, with remedies that a migration has. */
  static LoadException explained(LoadException failure, boolean followsLog) {
    String message = OTHER_OPTIONS.matcher(failure.getMessage()).replaceAll("");
    if (failure.code().category() != ErrorCode.Category.DATA
        || message.equals(failure.getMessage())) {
      return failure;
    }
    return new LoadException(failure.code(), message + remedy(failure.code(), followsLog), failure);
  }

  private static String remedy(ErrorCode code, boolean followsLog) {
    if (code == ErrorCode.COLUMN_MISMATCH) {
      return "; %s, or leave the table out with --exclude"
          .formatted(
              followsLog
                  ? "make the source's change to its columns in the target too"
                  : "rename the column in the source");
    }
    return "; mend the source, %s, or set such rows aside with --rejects FILE.jsonl"
        .formatted(
            followsLog
                ? "start anew in an empty database with another --type for the column"
                : "give the column another --type");
  }
}
