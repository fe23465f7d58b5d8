package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Absent;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.files.query.TypedFilter;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.SelectList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides one table's columns and types, again for each attempt of a load. */
final class TablePlanner {
  private final LoadRequest request;
  private final LoadContext context;
  private final Target target;
  private final SourceName sourceName;
  private final boolean isFiles;
  private final TableName name;
  private final @Nullable ExistingTable existing;
  private final @Nullable Evolution evolution;
  private final Increment increment;

  /** Null unless rows are merged into a table that exists. */
  private final @Nullable Absent absentRule;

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
      @Nullable LoadHistory history,
      SourceTable whole,
      TableName wanted,
      TableName fitted) {
    this.request = request;
    this.context = context;
    this.target = target;
    sourceName = whole.name();
    isFiles = whole instanceof FileSet;
    if (!fitted.equals(wanted)) {
      firstNotices.add(
          "table %s is named %s, which fits the target and differs from the others in more than letter case"
              .formatted(wanted, fitted));
    }
    existing = target.describe(fitted);
    name = existing == null ? fitted : existing.name();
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
    increment = new Increment(request, context, target, history, whole, name, existing);
    resumption =
        request.has(LoadRequest.Flag.RESUME) && !request.has(LoadRequest.Flag.DRY_RUN)
            ? new Resumption(request, name, target.claim(name))
            : null;
    absentRule =
        existing == null
                || request.mode() != Mode.MERGE
                || (resumption != null && resumption.predatesAbsent())
            ? null
            : Connectors.absent(request);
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
    ReadRequest read =
        new ReadRequest(
                request.select(),
                request.where(),
                request.declaredTypes(),
                TargetTypeHints.of(
                    hinting,
                    request.select(),
                    request.where(),
                    () -> DuckDb.of(context),
                    wanted ->
                        sourceColumns(
                            evidence == ReadRequest.Evidence.EVERYTHING ? evidence : wanted)),
                resumption == null ? evidence : resumption.raise(evidence),
                target.dialect())
            .withMarksAbsent(absentRule == Absent.KEEP);
    Scan scan = requireNonNull(source).plan(read);
    boolean filters = !scan.isFiltered() && (request.select() != null || request.where() != null);
    TypedFilter typed =
        filters ? TypedFilter.of(read, scan, () -> sourceColumns(read.evidence()), context) : null;
    if (typed != null) {
      scan =
          typed.plan(
              source,
              TargetTypeHints.of(
                  hinting, null, null, () -> DuckDb.of(context), this::sourceColumns),
              isFiles
                  && resumption == null
                  && !BatchShape.of(scan, context).hidingAbsent().marksAbsent());
    }
    notices.addAll(scan.notices());

    BatchShape scanned =
        read.marksAbsent()
            ? BatchShape.of(scan, context).hidingAbsent()
            : BatchShape.of(scan, context);
    BatchShape declared =
        typed != null
            ? scanned
            : scanned.withColumns(
                scanned.columns().stream()
                    .map(
                        column ->
                            column.withType(
                                Objects.requireNonNullElse(
                                    read.declaredType(column.name()), column.type())))
                    .toList());
    RowFilter filter =
        !filters || typed != null
            ? null
            : RowFilter.plan(
                request.select(), request.where(), declared, DuckDb.of(context), notices);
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
    List<ExistingColumn> lacking = lacking(named);
    for (ExistingColumn column : lacking) {
      selected =
          Stream.concat(selected.stream(), Stream.of(AbsentValues.columnFor(column))).toList();
      named = Stream.concat(named.stream(), Stream.of(AbsentValues.columnFor(column))).toList();
    }
    List<Column> matched =
        ColumnMatcher.match(named, kept, evolution != null, target.maxNameBytes(), notices);
    List<ColumnChange> changes =
        existing != null && evolution != null ? evolution.changes(existing, matched) : List.of();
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

    List<Column> key = key(scan, selected, matched);
    List<Column> mergeKey = request.mode() == Mode.MERGE ? key : List.of();
    Column cursor =
        request.repeat().cursor() == null
            ? null
            : ColumnMatcher.find("--cursor", request.repeat().cursor(), selected);
    Deduplication deduplication =
        cursor == null && mergeKey.isEmpty()
            ? null
            : new Deduplication(cursor, increment.window(cursor, selected, key), mergeKey);
    AbsentValues absent =
        absentValues(
            scanned, filter == null ? declared : filter.output(), mergeKey, lacking, notices);
    boolean verifies = request.has(LoadRequest.Flag.VERIFY_VALUES);

    TablePlan plan =
        target.plan(
            new TableRequest(
                name,
                new TableDefinition(
                    matched,
                    kept == null
                        ? targetNames(keptKey(scan, selected, notices), selected, matched)
                        : List.of(),
                    scan.comment()),
                write(
                    targetNames(mergeKey, selected, matched),
                    cursor == null ? null : matched.get(selected.indexOf(cursor)).name(),
                    absent != null && absent.output().marksAbsent()),
                existing,
                changes,
                verifies || !request.checks().isEmpty()));
    notices.addAll(plan.notices());
    return new PlannedTable(
        sourceName,
        scan,
        scanned,
        declared,
        filter,
        absent,
        deduplication,
        plan,
        verifies,
        increment,
        evolution,
        resumption,
        notices);
  }

  /**
   * The table's columns that no row has, and that a merge stages all the same: to clear them, or so
   * that only a new row is refused for lack of them.
   */
  private List<ExistingColumn> lacking(List<Column> columns) {
    if (absentRule == null || (absentRule == Absent.NULL && request.select() != null)) {
      return List.of();
    }
    return ColumnMatcher.lacking(
            columns,
            requireNonNull(existing),
            absentRule == Absent.NULL
                ? ExistingColumn.Filling.OPTIONAL
                : ExistingColumn.Filling.REQUIRED,
            target.maxNameBytes())
        .stream()
        .filter(
            column ->
                !existing.primaryKey().contains(column.name())
                    && request.repeat().key().stream().noneMatch(column.name()::equalsIgnoreCase)
                    && !column.name().equalsIgnoreCase(request.repeat().cursor()))
        .toList();
  }

  private @Nullable AbsentValues absentValues(
      BatchShape scanned,
      BatchShape selected,
      List<Column> key,
      List<ExistingColumn> lacking,
      List<String> notices) {
    if (!selected.marksAbsent() && lacking.isEmpty()) {
      return null;
    }
    if (absentRule == Absent.NULL) {
      notices.add(
          "the source has no column %s, which is cleared in the rows that are merged; to keep it, give --absent keep"
              .formatted(ColumnMatcher.list(lacking.stream().map(ExistingColumn::name).toList())));
      return AbsentValues.clearing(selected, lacking);
    }
    SelectList list =
        request.select() == null || !selected.marksAbsent()
            ? null
            : new SelectList(request.select(), DuckDb.of(context));
    return AbsentValues.keeping(
        selected,
        scanned.columns(),
        name -> list == null ? List.of(name) : list.sourcesOf(name, scanned.columns()),
        key,
        lacking);
  }

  private Write write(List<String> mergeKey, @Nullable String cursor, boolean marksAbsent) {
    return switch (request.mode()) {
      case CREATE -> new Write.Create();
      case APPEND -> new Write.Append();
      case REPLACE -> new Write.Overwrite(request.has(LoadRequest.Flag.TRUNCATE));
      case MERGE -> new Write.Merge(mergeKey, cursor, marksAbsent);
    };
  }

  /** The columns that {@code --select} sees; none if the source applies that itself. */
  private List<Column> sourceColumns(ReadRequest.Evidence evidence) {
    Scan scan =
        requireNonNull(source)
            .plan(
                new ReadRequest(
                    request.select(),
                    request.where(),
                    request.declaredTypes(),
                    Map.of(),
                    evidence));
    return scan.isFiltered() ? List.of() : scan.columns();
  }

  /**
   * The selected columns that identify a row: those named, or else the table's key or the source's.
   */
  private List<Column> key(Scan scan, List<Column> selected, List<Column> matched) {
    if (!request.repeat().key().isEmpty()) {
      return request.repeat().key().stream()
          .map(column -> ColumnMatcher.find("--key", column, selected))
          .distinct()
          .toList();
    }
    if (request.mode() != Mode.MERGE) {
      return sourceKey(scan, selected);
    }
    if (existing != null && !existing.primaryKey().isEmpty()) {
      return existing.primaryKey().stream()
          .map(
              column ->
                  selected.get(
                      matched.indexOf(
                          ColumnMatcher.find("the table's primary key", column, matched))))
          .toList();
    }
    List<Column> key = sourceKey(scan, selected);
    if (key.isEmpty()) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s has no primary key to merge by; name the columns with --key".formatted(name));
    }
    return key;
  }

  /** The source's primary key, if all its columns are selected. */
  private static List<Column> sourceKey(Scan scan, List<Column> selected) {
    List<Column> key =
        scan.primaryKey().stream()
            .flatMap(part -> selected.stream().filter(column -> column.name().equals(part)))
            .toList();
    return key.size() == scan.primaryKey().size() ? key : List.of();
  }

  private List<Column> keptKey(Scan scan, List<Column> selected, List<String> notices) {
    if (!request.has(LoadRequest.Flag.KEEP_KEYS)) {
      return List.of();
    }
    List<Column> key = sourceKey(scan, selected);
    if (key.size() < scan.primaryKey().size()) {
      notices.add("the primary key is left out, as --select leaves out a part of it");
    }
    return key;
  }

  private static List<String> targetNames(
      List<Column> some, List<Column> selected, List<Column> matched) {
    return some.stream().map(column -> matched.get(selected.indexOf(column)).name()).toList();
  }
}
