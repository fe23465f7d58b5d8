package dev.waybill;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.plan.ChildTables;
import dev.waybill.engine.plan.ColumnMatcher;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.Planner;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.RunFailures;
import dev.waybill.engine.transfer.Ledger;
import dev.waybill.engine.transfer.TableQuery;
import dev.waybill.engine.verify.Checksums;
import dev.waybill.engine.verify.RowHashes;
import dev.waybill.files.source.listing.RestartOnReplace;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.scan.ScanQuery;
import dev.waybill.sql.scan.SplitReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code waybill verify}: reads the source as an append would, and the target as a source. */
final class ComparisonRun {
  private static final int GROUPS_SEARCHED = 16;
  private static final int ROWS_SHOWN = 5;
  private static final int LONGEST_ROW = 400;

  private final LoadContext context;
  private final Target target;

  private ComparisonRun(LoadContext context, Target target) {

    this.context = context;
    this.target = target;
  }

  /** Compares each table of the request's source with that of its target. Nothing is written. */
  static List<Comparison> run(LoadRequest request, Cancellation cancellation) {
    return RunFailures.reported(
        request,
        () ->
            RestartOnReplace.run(
                () -> new LoadScope(request.resources(), false, cancellation),
                context -> run(request, context)));
  }

  private static List<Comparison> run(LoadRequest request, LoadContext context) {
    try (OpenTarget open = Connectors.openTarget(request, false, context);
        Source source = Connectors.openSource(request, open, context)) {
      Target target = open.target();
      ComparisonRun run = new ComparisonRun(context, target);
      Planner planner =
          new Planner(
              request,
              context,
              source.tables(),
              new ComparedTarget(target, request.target(), context));
      try {
        return run.compare(planner, source, ReadRequest.Evidence.SAMPLE);
      } catch (SampleMisledException e) {
        return run.compare(planner, source, ReadRequest.Evidence.EVERYTHING);
      }
    }
  }

  private List<Comparison> compare(Planner planner, Source source, ReadRequest.Evidence evidence) {
    return planner.plan(evidence).tables().stream()
        .map(table -> compare(table, source, evidence))
        .toList();
  }

  private Comparison compare(PlannedTable table, Source source, ReadRequest.Evidence evidence) {
    List<Column> sourceColumns = table.delivered().columns();
    try (Source stored =
            target.openTable(table.name(), ChildTables.readWith(source, table.source()));
        DuckDb duckDb = DuckDb.of(context).duplicate()) {
      Map<String, DataType> sourceTypes =
          sourceColumns.stream().collect(Collectors.toMap(Column::name, Column::type));
      Scan copy =
          stored.tables().stream()
              .filter(
                  candidate ->
                      stored.tables().size() == 1
                          || table.name().name().equals(candidate.name().table()))
              .findFirst()
              .orElseThrow()
              .plan(new ReadRequest(null, null, Map.of(), sourceTypes, evidence));
      Map<String, Column> byName =
          copy.columns().stream()
              .collect(
                  Collectors.toMap(column -> UniqueNames.fold(column.name()), column -> column));
      List<Column> copyColumns =
          sourceColumns.stream()
              .map(column -> requireNonNull(byName.remove(UniqueNames.fold(column.name()))))
              .toList();
      List<Column> common =
          IntStream.range(0, sourceColumns.size())
              .mapToObj(i -> commonType(sourceColumns.get(i), copyColumns.get(i)))
              .toList();
      Side left =
          new Side(
              new RowHashes(sourceColumns, common, duckDb),
              closer -> sourceQuery(table, duckDb, closer));
      Side right =
          new Side(
              new RowHashes(copyColumns, common, duckDb),
              closer -> ScanQuery.openStrictly(copy, duckDb, closer));

      RowHashes.Sums sourceSums = left.sums();
      RowHashes.Sums copySums = right.sums();
      List<Integer> groups =
          sourceSums.differingGroups(copySums).stream().limit(GROUPS_SEARCHED).toList();
      List<Integer> differingColumns =
          groups.isEmpty()
              ? List.of()
              : left.keep(groups, "source_rows", duckDb)
                  .differingColumns(right.keep(groups, "target_rows", duckDb));
      List<String> notices = new ArrayList<>(table.scan().notices());
      if (!byName.isEmpty()) {
        notices.add(
            "only the target has column %s, which is not compared"
                .formatted(
                    ColumnMatcher.list(
                        byName.values().stream().map(Column::name).sorted().toList())));
      }
      return new Comparison(
          table.name(),
          table.source().description(),
          groups.isEmpty() && sourceSums.rows() == copySums.rows(),
          sourceSums.rows(),
          copySums.rows(),
          differingColumns.stream().map(index -> copyColumns.get(index).name()).toList(),
          groups.isEmpty() ? List.of() : surplus("source_rows", "target_rows", duckDb),
          groups.isEmpty() ? List.of() : surplus("target_rows", "source_rows", duckDb),
          notices);
    }
  }

  /**
   * The target's type, unless it keeps as text, or as JSON text, what the source has a type for.
   */
  private static Column commonType(Column source, Column copy) {
    if (copy.type().kind() != TypeKind.VARCHAR) {
      // Inside a document, bytes are kept as their text.
      boolean spelled = copy.type().kind().isNested() && holdsBytes(source) && !holdsBytes(copy);
      return spelled ? source.withType(DataType.JSON) : copy;
    }
    return source.type().kind().isNested()
        ? source.withType(DataType.JSON)
        : source.withType(
            source.type().kind() == TypeKind.VARCHAR ? DataType.VARCHAR : source.type());
  }

  private static boolean holdsBytes(Column column) {
    return column.type().contains(part -> part.kind() == TypeKind.BLOB);
  }

  private String sourceQuery(PlannedTable table, DuckDb duckDb, Closer closer) {
    Ledger ledger = new Ledger(table, null);
    ScanQuery scanned =
        ScanQuery.open(
            table.scan(),
            scan -> SplitReader.open(scan, ledger, context.jobs()),
            ledger,
            duckDb,
            closer);
    return new TableQuery(table, ledger, duckDb)
        .delivered(scanned.sql(), Conversions.Purpose.SQL_TARGET);
  }

  /** Rows that one side has more often than the other. */
  private static List<String> surplus(String side, String other, DuckDb duckDb) {
    return duckDb.query(
        "SELECT one.text FROM temp.%s AS one LEFT JOIN temp.%s AS other USING (hash) WHERE one.copies > coalesce(other.copies, 0) ORDER BY one.text LIMIT %s"
            .formatted(side, other, ROWS_SHOWN),
        row -> row.getString(1));
  }

  /**
   * @param query opens the side's rows; each pass reads them anew
   */
  private record Side(RowHashes hashes, Function<Closer, String> query) {
    RowHashes.Sums sums() {
      try (Closer closer = new Closer()) {
        return hashes.sumByGroup(query.apply(closer));
      }
    }

    /** Keeps the rows of some groups in a table, and returns the checksums of all rows. */
    Checksums keep(List<Integer> groups, String table, DuckDb duckDb) {
      Checksums all = hashes.noRows();
      try (Closer closer = new Closer()) {
        duckDb.execute(
            "CREATE TEMP TABLE %s AS SELECT hash, count(*) AS copies, any_value(left(text, %s)) AS text FROM (%s) GROUP BY hash"
                .formatted(table, LONGEST_ROW, hashes.rowsIn(groups, query.apply(closer), all)));
      }
      return all;
    }
  }
}
