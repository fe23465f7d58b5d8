package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides one table's columns and types, again for each attempt of a load. */
final class TablePlanner {
  private final LoadRequest request;
  private final LoadContext context;
  private final Target target;
  private final SourceName sourceName;
  private final TableName name;
  private final @Nullable ExistingTable existing;
  private final @Nullable Evolution evolution;
  private final Increment increment;

  /** Null unless a merge can meet earlier values: stored ones, or those of a smaller cursor. */
  private final @Nullable AbsentPlanner absence;

  private final @Nullable Resumption resumption;
  private final @Nullable SourceTable source;
  private final List<String> firstNotices = new ArrayList<>();

  /**
   * @param fitted the wanted name, made to fit the target
   */
  TablePlanner(
      LoadRequest request,
      LoadContext context,
      Target target,
      TargetTables known,
      SourceTable whole,
      TableName wanted,
      TableName fitted) {
    this.request = request;
    this.context = context;
    this.target = target;
    sourceName = whole.name();
    if (!fitted.equals(wanted)) {
      firstNotices.add(
          "table %s is named %s, which fits the target and differs from the others in more than letter case"
              .formatted(wanted, fitted));
    }
    existing = known.existing(fitted);
    name = known.spelling(fitted);
    if (existing != null && request.mode() == Mode.CREATE) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "table %s already exists in %s; use --mode append to add rows, --mode replace to exchange them or --mode merge to update them, or another --table"
              .formatted(name, request.target()));
    }
    if (existing == null && request.has(LoadRequest.Flag.NO_CREATE)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "there is no table %s in %s%s, and this load may not create one; check the name, or create it"
              .formatted(
                  name, request.target(), Connectors.tableHint(request.target(), name, context)));
    }
    evolution = existing != null && request.has(LoadRequest.Flag.EVOLVE) ? new Evolution() : null;
    increment = new Increment(request, context, target, known.state(fitted), whole, name, existing);
    resumption =
        request.has(LoadRequest.Flag.RESUME) && !request.has(LoadRequest.Flag.DRY_RUN)
            ? new Resumption(request, name, target.claim(name))
            : null;
    absence =
        (existing == null && request.repeat().cursor() == null)
                || request.mode() != Mode.MERGE
                || (resumption != null && resumption.predatesAbsent())
            ? null
            : new AbsentPlanner(
                Connectors.absent(request), request, existing, target.maxNameBytes(), context);
    source = increment.narrow(resumption == null ? whole : resumption.narrow(whole), firstNotices);
    if (resumption != null) {
      resumption.recognise(source, evolution);
    }
  }

  void announce(List<String> notices) {
    firstNotices.addAll(notices);
  }

  boolean isIdle() {
    return source == null;
  }

  TableReport idleReport() {
    return TableReport.withoutRows(
        name,
        sourceName.description(),
        false,
        List.of(),
        List.of(),
        increment.decisions(),
        firstNotices);
  }

  PlannedTable plan(ReadRequest.Evidence evidence) {
    return plan(evidence, null);
  }

  /**
   * @param inOrder the source's columns, once it is known that they fill columns of other names
   */
  private PlannedTable plan(ReadRequest.Evidence evidence, @Nullable List<Column> inOrder) {
    List<String> notices = new ArrayList<>(firstNotices);
    ExistingTable kept =
        request.mode() == Mode.REPLACE && target.replacesColumns() ? null : existing;
    ExistingTable hinting = kept != null && evolution != null ? evolution.loosened(kept) : kept;
    if (kept != null && inOrder != null) {
      hinting = ColumnPositions.namedAfter(inOrder, kept);
    }
    ScanPlanner.Planned reading =
        new ScanPlanner(
                request,
                requireNonNull(source),
                target.dialect(),
                resumption,
                absence != null && absence.needsMarks(),
                context)
            .plan(evidence, hinting, notices);
    Scan scan = reading.scan();
    BatchShape scanned = reading.scanned();
    BatchShape declared = reading.declared();
    RowFilter filter = reading.filter();
    List<Column> selected = (filter == null ? declared : filter.output()).columns();
    List<Column> named = selected;
    if (kept != null && request.has(LoadRequest.Flag.BY_POSITION)) {
      if (inOrder == null && !ColumnPositions.agree(selected, kept)) {
        ColumnPositions.requireSureHeaders(scan, selected, kept);
        // Only now can the source be told which type each of its columns is to have.
        return plan(evidence, selected);
      }
      named = ColumnPositions.rename(selected, kept, notices);
    } else if (kept != null && request.has(LoadRequest.Flag.SKIP_EXTRA_COLUMNS)) {
      named = ColumnMatcher.withoutExtras(selected, kept, target.maxNameBytes(), notices);
      if (named.size() < selected.size()) {
        filter =
            (filter != null
                    ? filter
                    : RowFilter.plan(null, null, declared, DuckDb.of(context), notices))
                .keeping(named);
        selected = named;
      }
    }
    List<ExistingColumn> lacking = absence == null ? List.of() : absence.lacking(named);
    for (ExistingColumn column : lacking) {
      selected =
          Stream.concat(selected.stream(), Stream.of(AbsentValues.columnFor(column))).toList();
      named = Stream.concat(named.stream(), Stream.of(AbsentValues.columnFor(column))).toList();
    }
    List<Column> matched =
        ColumnMatcher.match(
            named, kept, evolution != null, request.mode(), target.maxNameBytes(), notices);
    List<ColumnChange> changes =
        kept != null && evolution != null ? evolution.changes(kept, matched) : List.of();
    if (changes == null) {
      return plan(evidence);
    }
    changes.forEach(
        change ->
            notices.add(
                "column %s is %s"
                    .formatted(
                        Texts.quote(change.column()),
                        change.kind() == ColumnChange.Kind.ADD
                            ? "added"
                            : "widened to " + change.type())));

    KeyColumns keys = new KeyColumns(request, scan, selected, matched);
    List<Column> key = keys.identifying(name, existing);
    List<Column> mergeKey = request.mode() == Mode.MERGE ? key : List.of();
    Column cursor =
        request.repeat().cursor() == null
            ? null
            : ColumnMatcher.find("--cursor", request.repeat().cursor(), selected);
    Deduplication deduplication =
        cursor == null && mergeKey.isEmpty()
            ? null
            : increment.deduplication(cursor, selected, key, keys);
    AbsentValues absent =
        absence == null
            ? null
            : absence.plan(
                scanned, filter == null ? declared : filter.output(), mergeKey, lacking, notices);
    if (cursor == null && absent == null && resumption == null && keys.isUnique(mergeKey)) {
      // The rows then need not pass through DuckDB to be searched for repeated keys.
      deduplication = null;
    }
    boolean verifies = request.has(LoadRequest.Flag.VERIFY_VALUES);

    TablePlan plan =
        target.plan(
            new TableRequest(
                name,
                new TableDefinition(
                    matched,
                    kept == null ? keys.targetNames(keys.kept(notices)) : List.of(),
                    scan.comment()),
                write(
                    keys.targetNames(mergeKey),
                    cursor == null ? null : keys.targetName(cursor),
                    existing != null && absent != null && absent.output().marksAbsent()),
                existing,
                changes,
                verifies || !request.checks().isEmpty()));
    notices.addAll(plan.notices());
    PlannedTable table =
        new PlannedTable(
            sourceName,
            scan,
            scanned,
            declared,
            filter,
            absent,
            deduplication,
            plan,
            TextParsers.NONE,
            verifies,
            increment,
            evolution,
            resumption,
            notices);
    ReadRequest.Evidence seen = resumption == null ? evidence : resumption.raise(evidence);
    return table.withText(new TextPlanner(table, request, seen, context).plan());
  }

  private Write write(List<String> mergeKey, @Nullable String cursor, boolean marksAbsent) {
    return switch (request.mode()) {
      case CREATE -> new Write.Create();
      case APPEND -> new Write.Append();
      case REPLACE -> new Write.Overwrite(request.has(LoadRequest.Flag.TRUNCATE));
      case MERGE -> new Write.Merge(mergeKey, cursor, marksAbsent);
    };
  }
}
