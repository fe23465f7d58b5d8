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
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.plan.ChildTables;
import dev.waybill.engine.plan.ColumnMatcher;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.Planner;
import dev.waybill.engine.plan.Stamps;
import dev.waybill.engine.repeat.StoredCondition;
import dev.waybill.engine.repeat.TargetRows;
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
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.JsonSql;
import dev.waybill.sql.scan.ScanQuery;
import dev.waybill.sql.scan.SplitReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code waybill verify}: reads the source as an append would, and the target as a source. */
final class ComparisonRun {
  private static final int GROUPS_SEARCHED = 16;
  private static final int ROWS_SHOWN = 5;
  private static final int KEYS_SHOWN = 10;
  private static final int LONGEST_ROW = 400;

  private final LoadContext context;
  private final Target target;

  private final LoadRequest request;

  private ComparisonRun(LoadRequest request, LoadContext context, Target target) {
    this.request = request;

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
      ComparisonRun run = new ComparisonRun(request, context, target);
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
    List<String> notices = new ArrayList<>(table.scan().notices());
    TargetRows.Choice choice = choice(table, notices);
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
              .plan(
                  new ReadRequest(
                      null,
                      choice.inOwnDialect() ? choice.where() : null,
                      Map.of(),
                      sourceTypes,
                      evidence));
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
              closer -> "FROM " + TargetRows.chosen(copy, choice, duckDb, closer));

      RowHashes.Sums sourceSums = left.sums();
      RowHashes.Sums copySums = right.sums();
      List<Integer> groups =
          sourceSums.differingGroups(copySums).stream().limit(GROUPS_SEARCHED).toList();
      List<Integer> key = key(table);
      List<Integer> differingColumns =
          groups.isEmpty()
              ? List.of()
              : left.keep(groups, key, "source_rows", duckDb)
                  .differingColumns(right.keep(groups, key, "target_rows", duckDb));
      byName.keySet().removeIf(Stamps::isStamp);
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
          notices,
          groups.isEmpty() || key.isEmpty()
              ? List.of()
              : differingKeys(key.stream().map(common::get).toList(), duckDb));
    }
  }

  /**
   * The stored rows that stand for the source's: those within its condition that have not ended.
   */
  private TargetRows.Choice choice(PlannedTable table, List<String> notices) {
    ExistingTable stored = requireNonNull(table.target().request().existing());
    List<String> ends = Stamps.endsOf(stored, table.delivered().columns());
    ends.forEach(
        column ->
            notices.add("only the target's rows without a %s are compared".formatted(column)));
    StoredCondition condition = new StoredCondition(request, stored, context);
    String obstacle = condition.obstacle();
    if (obstacle == null) {
      return condition.choice(ends);
    }
    notices.add("--where chooses only among the source's rows, since " + obstacle);
    return new TargetRows.Choice(null, false, ends, null);
  }

  /**
   * The indexes of the columns that identify a row: those named, or else the source's key or the
   * target's.
   */
  private List<Integer> key(PlannedTable table) {
    ExistingTable stored =
        target.isKnownOnlyByReading(table.name()) ? null : target.describe(table.name());
    List<String> names =
        table.selected().columns().stream().map(column -> UniqueNames.fold(column.name())).toList();
    return Stream.of(
            request.repeat().key(),
            table.scan().primaryKey(),
            stored == null ? List.<String>of() : stored.primaryKey())
        .map(key -> key.stream().map(column -> names.indexOf(UniqueNames.fold(column))).toList())
        .filter(key -> !key.isEmpty() && !key.contains(-1))
        .findFirst()
        .orElse(List.of());
  }

  private static List<Comparison.Key> differingKeys(List<Column> key, DuckDb duckDb) {
    String names = DuckDbSql.identifiers(key.stream().map(Column::name).toList());
    return duckDb.query(
        """
        SELECT %1$s, count(*) FILTER (WHERE _waybill_side = 1), count(*) FILTER (WHERE _waybill_side = -1)
        FROM (SELECT *, 1 AS _waybill_side FROM temp.source_rows UNION ALL SELECT *, -1 FROM temp.target_rows)
        GROUP BY %2$s HAVING sum(_waybill_side * CAST(_waybill_hash AS HUGEINT)) <> 0 ORDER BY %2$s LIMIT %3$s"""
            .formatted(JsonSql.ofRow(key), names, KEYS_SHOWN),
        row -> new Comparison.Key(row.getString(1), row.getLong(2), row.getLong(3)));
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
        "SELECT one.text FROM %s AS one LEFT JOIN %s AS other USING (hash) WHERE one.copies > coalesce(other.copies, 0) ORDER BY one.text LIMIT %s"
            .formatted(spelled(side), spelled(other), ROWS_SHOWN),
        row -> row.getString(1));
  }

  private static String spelled(String side) {
    return "(SELECT _waybill_hash AS hash, count(*) AS copies, any_value(_waybill_text) AS text FROM temp.%s WHERE _waybill_text IS NOT NULL GROUP BY 1)"
        .formatted(side);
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

    /** Keeps {@link RowHashes#rowsIn} in a table, and returns the checksums of all rows. */
    Checksums keep(List<Integer> groups, List<Integer> key, String table, DuckDb duckDb) {
      Checksums all = hashes.noRows();
      try (Closer closer = new Closer()) {
        duckDb.execute(
            "CREATE TEMP TABLE %s AS SELECT * REPLACE (left(_waybill_text, %s) AS _waybill_text) FROM (%s)"
                .formatted(
                    table, LONGEST_ROW, hashes.rowsIn(groups, key, query.apply(closer), all)));
      }
      return all;
    }
  }
}
