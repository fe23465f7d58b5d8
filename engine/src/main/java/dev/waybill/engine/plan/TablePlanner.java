package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Migration;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.repeat.DeleteScope;
import dev.waybill.engine.repeat.TargetRows;
import dev.waybill.engine.request.ComputedColumns;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.Renaming;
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
  private final SourceTable whole;
  private final TableName name;

  /** The table that the load drops; null if it drops none. */
  private final @Nullable ExistingTable dropped;

  /** Null if the load creates the table. */
  private final @Nullable ExistingTable existing;

  /** The table whose columns the rows must fit; null if they decide its columns. */
  private final @Nullable ExistingTable kept;

  private final @Nullable Evolution evolution;
  private final Increment increment;

  /** Null unless a merge can meet earlier values: stored ones, or those of an earlier row. */
  private final @Nullable AbsentPlanner absence;

  private final @Nullable Resumption resumption;
  private final @Nullable DeletePlanner deletes;
  private final @Nullable Migration migration;
  private final ComputedColumns computed;
  private final List<String> firstNotices = new ArrayList<>();
  private ScanPlanner.@Nullable Planned probed;

  /**
   * @param fitted the wanted name, made to fit the target
   */
  TablePlanner(
      LoadRequest load,
      LoadContext context,
      Target target,
      TargetTables known,
      SourceTable whole,
      @Nullable LoggedChanges logged,
      @Nullable Migration migration,
      TableName wanted,
      TableName fitted) {
    this.context = context;
    this.target = target;
    this.whole = whole;
    this.migration = migration;
    computed = new ComputedColumns(new Renaming(load, target));
    if (!fitted.equals(wanted)) {
      firstNotices.add(
          "table %s is named %s, which fits the target and differs from the others in more than letter case"
              .formatted(wanted, fitted));
    }
    ExistingTable found = known.existing(fitted);
    name = known.spelling(fitted);
    requireAllowed(load, found);
    dropped = load.mode() == Mode.RECREATE && !target.replacesColumns() ? found : null;
    existing = dropped == null ? found : null;
    SyncPlanner sync =
        load.has(LoadRequest.Flag.SYNC)
            ? new SyncPlanner(
                load,
                name,
                existing,
                probe(load).output().columns(),
                probe(load).scan().primaryKey())
            : null;
    request = sync == null ? load : sync.request();
    kept = request.replacesAll() && target.replacesColumns() ? null : existing;
    evolution = existing != null && request.has(LoadRequest.Flag.EVOLVE) ? new Evolution() : null;
    resumption =
        request.has(LoadRequest.Flag.RESUME) && !request.has(LoadRequest.Flag.DRY_RUN)
            ? new Resumption(request, name, target.claim(name))
            : null;
    increment =
        new Increment(
            request,
            context,
            target,
            known.state(fitted),
            logged,
            resumption == null ? whole : resumption.narrow(whole),
            name,
            existing,
            () -> probe(load));
    if (sync != null) {
      increment.decide(sync.decisions());
    }
    absence =
        (existing == null
                    && request.repeat().cursor() == null
                    && request.repeat().latestBy() == null)
                || !request.mode().isKeyed()
                || (resumption != null && resumption.predatesAbsent())
            ? null
            : new AbsentPlanner(
                Connectors.absent(request), request, existing, target.maxNameBytes(), context);
    deletes =
        existing != null && request.mode().isKeyed()
            ? new DeletePlanner(
                request, new TargetRows(target, existing, context), whole, increment)
            : null;
    if (resumption != null) {
      resumption.recognise(increment.rows(), evolution);
    }
  }

  private void requireAllowed(LoadRequest load, @Nullable ExistingTable found) {
    if (load.has(LoadRequest.Flag.MIGRATE)) {
      requireAllowedInMigration(load, found);
    } else if (found != null && load.mode() == Mode.CREATE) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "table %s already exists in %s; use --mode append to add rows, --mode replace to exchange them or --mode merge to update them, or another --table"
              .formatted(name, load.target()));
    }
    if (found == null && load.has(LoadRequest.Flag.NO_CREATE)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "there is no table %s in %s%s, and this load may not create one; check the name, or create it"
              .formatted(name, load.target(), Connectors.tableHint(load.target(), name, context)));
    }
  }

  private void requireAllowedInMigration(LoadRequest load, @Nullable ExistingTable found) {
    boolean creates = migration != null && !load.has(LoadRequest.Flag.CUT_OVER);
    if (creates && found != null) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "table %s already exists in %s; migrate into an empty database, or leave the table out with --exclude"
              .formatted(name, load.target()));
    } else if (!creates && found == null) {
      throw new LoadException(
          ErrorCode.STATE_MISMATCH,
          "%s is newer than the migration; create it as %s in %s and run the command again, which then copies its rows"
              .formatted(whole.name().description(), name, load.target()));
    }
  }

  /** A plan of the whole source, for its columns and its key. */
  private ScanPlanner.Planned probe(LoadRequest load) {
    if (probed == null) {
      probed =
          new ScanPlanner(load, whole, null, null, false, false, context)
              .plan(ReadRequest.Evidence.SAMPLE, null, new ArrayList<>());
    }
    return probed;
  }

  Increment increment() {
    return increment;
  }

  boolean usesCursor() {
    return request.repeat().cursor() != null;
  }

  void announce(List<String> notices) {
    firstNotices.addAll(notices);
  }

  boolean isIdle() {
    return increment.rows() == null;
  }

  private List<String> notices() {
    return Stream.concat(firstNotices.stream(), increment.notices().stream())
        .collect(toCollection(ArrayList::new));
  }

  IdleTable idle() {
    return new IdleTable(name, whole.name(), increment, notices());
  }

  PlannedTable plan(ReadRequest.Evidence evidence) {
    computed.reset();
    return plan(evidence, null);
  }

  /**
   * @param inOrder the source's columns, once it is known that they fill columns of other names
   */
  private PlannedTable plan(ReadRequest.Evidence evidence, @Nullable List<Column> inOrder) {
    List<String> notices = notices();
    ExistingTable loosened = kept != null && evolution != null ? evolution.loosened(kept) : kept;
    ExistingTable hinting =
        kept != null && inOrder != null ? ColumnPositions.namedAfter(inOrder, kept) : loosened;
    ScanPlanner.Planned reading =
        scanPlanner(
                computed.narrow(requireNonNull(increment.rows())),
                absence != null && absence.needsMarks())
            .plan(evidence, hinting, notices);
    Scan scan = reading.scan();
    RowFilter filter = reading.filter();
    List<Column> given = computed.loaded(reading.output().columns());
    if (!request.has(LoadRequest.Flag.BY_POSITION) && computed.passOver(kept)) {
      return plan(evidence, null);
    }
    notices.addAll(computed.notices(request.has(LoadRequest.Flag.MIGRATE)));
    List<Column> named = computed.renamed(given);
    if (kept != null && request.has(LoadRequest.Flag.BY_POSITION)) {
      if (inOrder == null && !ColumnPositions.agree(given, kept)) {
        ColumnPositions.requireSureHeaders(scan, given, kept);
        // Only now can the source be told which type each of its columns is to have.
        return plan(evidence, given);
      }
      named = ColumnPositions.rename(given, kept, notices);
    } else if (kept != null && request.has(LoadRequest.Flag.SKIP_EXTRA_COLUMNS)) {
      named = ColumnMatcher.withoutExtras(given, kept, target.maxNameBytes(), notices);
      given = named;
    }
    if (given.size() < reading.output().columns().size()) {
      filter =
          (filter != null
                  ? filter
                  : RowFilter.plan(null, null, reading.declared(), DuckDb.of(context), notices))
              .keeping(given);
    }
    Stamps stamps = Stamps.plan(request, kept, named, context);
    // Where text is typed by its values, --rejects says that one of another kind is a bad row.
    boolean follows = request.rejectsFile() == null || !scan.hasRawText();
    if (kept != null
        && evolution != null
        && request.has(LoadRequest.Flag.SYNC)
        && !scan.hasRawText()) {
      evolution.followDeclared(kept, named);
    }
    ColumnPlanner.Fitted columns =
        new ColumnPlanner(
                request,
                kept == null ? null : new TargetRows(target, kept, context),
                evolution,
                target.maxNameBytes())
            .fit(given, named, stamps, absence, follows, notices);
    Column cursor = find("--cursor", request.repeat().cursor(), given);
    if (columns == null || increment.reconsider(cursor, given, columns.changes(), notices)) {
      return plan(evidence);
    }
    if (request.repeat().changedFiles() == ChangedFiles.REPLACE) {
      NewFiles.requireColumn(scan, named);
    }

    KeyColumns keys = new KeyColumns(request, scan, columns.selected(), columns.matched());
    List<Column> key = keys.identifying(name, existing);
    List<Column> mergeKey = request.mode().isKeyed() ? key : List.of();
    if (readsMore(mergeKey, keys, columns.changes())) {
      return plan(evidence);
    }
    Column latestBy = find("--latest-by", request.repeat().latestBy(), given);
    Column latest = latestBy != null ? latestBy : cursor;
    BatchShape filtered = filter == null ? reading.declared() : filter.output();
    AbsentValues absent =
        absence == null
            ? null
            : absence.plan(
                reading.scanned(),
                stamps == null ? filtered : stamps.addedTo(filtered),
                mergeKey,
                columns.lacking(),
                notices);
    // The rows of a unique key need not pass through DuckDB to be searched for repeats.
    boolean isDistinct =
        mergeKey.isEmpty() || (absent == null && resumption == null && keys.isUnique(mergeKey));
    Deduplication deduplication =
        cursor == null && isDistinct
            ? null
            : increment.deduplication(cursor, latest, columns.selected(), key, keys);

    // A source whose deletes count has the last word, even with a smaller cursor.
    Column wins = request.deletes() == Deletes.KEEP ? latest : latestBy;
    Write write =
        write(
            keys.targetNames(mergeKey),
            wins == null ? null : keys.targetName(wins),
            absent != null && absent.output().marksAbsent());
    boolean verifies = request.has(LoadRequest.Flag.VERIFY_VALUES);
    DeleteScope scope =
        request.where() == null ? null : DeleteScope.of(request, scan, given, DuckDb.of(context));
    boolean inspects =
        (existing == null && write instanceof Write.ReplaceRange)
            || (scope != null && scope.inOwnDialect());
    TablePlan plan =
        target.plan(
            new TableRequest(
                name,
                new TableDefinition(
                    columns.matched(),
                    kept == null ? keys.targetNames(keys.kept(notices)) : List.of(),
                    scan.comment()),
                write,
                existing,
                columns.changes(),
                verifies || inspects || !request.checks().isEmpty()));
    if (migration != null && computed.passOver(migration.computedColumns(name))) {
      return plan(evidence, null);
    }
    notices.addAll(plan.notices());
    KeyComparison comparison =
        deletes == null
            ? null
            : deletes.plan(
                plan,
                mergeKey,
                keys.isUnique(mergeKey),
                columns.selected(),
                named,
                rows ->
                    scanPlanner(rows, false)
                        .plan(
                            evidence,
                            forKeys(hinting, keys.targetNames(mergeKey)),
                            new ArrayList<>()));
    if (existing == null) {
      DeletePlanner.requirePossible(request, name, columns.matched(), context);
    }
    PlannedTable table =
        new PlannedTable(
            whole.name(),
            scan,
            reading.scanned(),
            reading.declared(),
            filter,
            stamps,
            absent,
            deduplication,
            comparison,
            scope,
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

  /** Has more of the table read, if the rows that have changed are not enough. */
  private boolean readsMore(List<Column> mergeKey, KeyColumns keys, List<ColumnChange> changes) {
    if (increment.logged() != null && !keys.isOfSource(mergeKey)) {
      return increment.leaveLog("it is not merged by its primary key");
    }
    String reason =
        increment.syncs() && increment.isPartial() ? whyWhole(mergeKey, keys, changes) : null;
    if (reason != null) {
      increment.leaveLog(reason);
      increment.readWhole(reason);
    }
    return reason != null;
  }

  private @Nullable String whyWhole(
      List<Column> mergeKey, KeyColumns keys, List<ColumnChange> changes) {
    for (ColumnChange change : changes) {
      if (change.kind() == ColumnChange.Kind.ADD) {
        return "the copy lacks a column";
      }
      // The stored values would keep the spelling of their old type.
      if (change.kind() == ColumnChange.Kind.WIDEN
          && change.type().contains(part -> part.kind() == TypeKind.VARCHAR)) {
        return "a column becomes text";
      }
    }
    boolean mayRepeat =
        increment.total().isPresent()
            && request.deletes() == Deletes.KEEP
            && !request.repeat().key().isEmpty()
            && !keys.isUnique(mergeKey);
    return mayRepeat ? "an unread row may have the --key of one that has changed" : null;
  }

  /**
   * What a scan for the keys alone is told of the table: a bad value elsewhere must not hide one.
   */
  private @Nullable ExistingTable forKeys(@Nullable ExistingTable table, List<String> key) {
    return table == null
            || request.where() != null
            || request.select() != null
            || request.has(LoadRequest.Flag.BY_POSITION)
        ? table
        : new ExistingTable(
            table.name(),
            table.columns().stream().filter(column -> key.contains(column.name())).toList(),
            table.primaryKey());
  }

  private ScanPlanner scanPlanner(SourceTable rows, boolean marksAbsent) {
    // No later load adds rows to a single file, a query's result or what is published.
    boolean mayGrow =
        target.onlyTable() == null
            && request.publishing() == null
            && !request.has(LoadRequest.Flag.HAND_OVER)
            && !request.has(LoadRequest.Flag.COMPARE);
    return new ScanPlanner(
        request, rows, target.dialect(), resumption, marksAbsent, mayGrow, context);
  }

  private static @Nullable Column find(
      String option, @Nullable String column, List<Column> columns) {
    return column == null ? null : ColumnMatcher.find(option, column, columns);
  }

  private Write write(List<String> mergeKey, @Nullable String latestBy, boolean marksAbsent) {
    String range = request.repeat().replaceWhere();
    List<String> files = increment.replacedFiles();
    Write all = new Write.Overwrite(request.has(LoadRequest.Flag.TRUNCATE));
    return switch (request.mode()) {
      case CREATE -> new Write.Create();
      case APPEND ->
          files.isEmpty()
              ? new Write.Append()
              : new Write.ReplaceFiles(
                  requireNonNull(
                      new TargetRows(target, requireNonNull(existing), context)
                          .find(NewFiles.FILENAME)),
                  files);
      case REPLACE -> range == null ? all : new Write.ReplaceRange(range);
      case RECREATE -> dropped == null ? all : new Write.Recreate(dropped);
      case MERGE, SCD2 ->
          new Write.Merge(
              mergeKey,
              latestBy,
              existing != null && marksAbsent,
              request.mode() == Mode.SCD2
                  ? Write.Merge.OnChange.ADD_VERSION
                  : request.has(LoadRequest.Flag.INSERT_ONLY)
                      ? Write.Merge.OnChange.IGNORE
                      : Write.Merge.OnChange.UPDATE,
              deletes == null ? Deletes.KEEP : deletes.kind());
    };
  }
}
