package dev.waybill.engine.transfer;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Texts;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.repeat.DeleteScope;
import dev.waybill.files.format.typing.ColumnParser;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlWriter;
import dev.waybill.sql.analysis.DuckDbChecks;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the SQL from a table's scan to the types that its target takes, layer by layer. */
public final class TableQuery {
  private final PlannedTable table;
  private final Ledger ledger;
  private final DuckDb duckDb;

  /** A temporary table that has just the delivered rows, if a layer has left one. */
  private @Nullable String materialised;

  public TableQuery(PlannedTable table, Ledger ledger, DuckDb duckDb) {
    this.table = table;
    this.ledger = ledger;
    this.duckDb = duckDb;
  }

  /** The rows of {@code scanned} in the shape {@link PlannedTable#delivered}. */
  public String delivered(String scanned, Conversions.Purpose purpose) {
    if (purpose == Conversions.Purpose.SQL_TARGET && isDeliveredAsScanned()) {
      return scanned;
    }
    String query = scanned;
    if (!table.declared().equals(table.scanned())) {
      query =
          converted(
              query,
              table.scanned(),
              table.declared(),
              table.text().declared(),
              Conversions.Purpose.DECLARED,
              index ->
                  "would change as %s; name a wider --type, or convert it in --select"
                      .formatted(table.declared().columns().get(index).type()));
    }
    if (table.filter() != null) {
      query = table.filter().over(query, duckDb);
    }
    if (table.scope() != null && !table.scope().inOwnDialect()) {
      query = within(table.scope(), query);
    }
    ExistingTable existing = table.target().request().existing();
    if (table.stamps() != null) {
      query = table.stamps().over(query);
    }
    if (table.absent() != null) {
      query = table.absent().over(query);
    }
    if (table.deduplication() != null) {
      query = new DistinctRows(table.deduplication(), table, ledger, duckDb).over(query);
    }
    BatchShape selected = table.selected();
    if (existing == null && selected.marksAbsent()) {
      // A new table has no values to keep.
      query =
          "SELECT * EXCLUDE (%s) FROM %s".formatted(Write.Merge.ABSENT, DuckDbSql.enclose(query));
      selected = new BatchShape(selected.columns(), selected.hasOrigins(), selected.hasRawTexts());
    }
    boolean isNew = existing == null || existing.columns().isEmpty();
    String rows =
        converted(
            query,
            selected,
            table.delivered(),
            table.text().delivered(),
            purpose,
            index ->
                "does not fit the column's type %s unchanged; %s, or convert it in --select"
                    .formatted(
                        table.target().columns().get(index).typeName(),
                        isNew ? keepingAsText(index) : fitting(index)));
    materialised =
        query.equals(DistinctRows.ALL)
                && purpose == Conversions.Purpose.SQL_TARGET
                && areAlike(
                    selected.columns(),
                    table.delivered().columns().subList(0, selected.columns().size()))
            ? DistinctRows.ROWS
            : null;
    if (table.deletes() == null) {
      return rows;
    }
    GoneRows gone = new GoneRows(table.deletes(), table, ledger, duckDb);
    if (materialised == null) {
      materialised = gone.keep(rows);
    }
    gone.addTo(materialised);
    return "SELECT %s FROM %s".formatted(names(table.delivered().allColumns()), materialised);
  }

  /**
   * Refuses a row that could never be deleted, as DuckDB finds it outside the source's condition.
   */
  private String within(DeleteScope scope, String query) {
    BatchShape shape = table.filter() == null ? table.declared() : table.filter().output();
    return checked(
            shape, List.of(new RowRule(null, DuckDbSql.enclose(scope.stable()) + " IS TRUE", "")))
        .over(
            query,
            duckDb,
            (origin, key, column, reason, rawText) -> {
              throw scope.disagreement(table.name(), key);
            });
  }

  private GuardedSelect checked(BatchShape shape, List<RowRule> rules) {
    GuardedSelect checked =
        new GuardedSelect(shape, table.scan().primaryKey(), Conversions.Purpose.SQL_TARGET);
    shape.columns().forEach(column -> checked.select(column, column, ""));
    rules.forEach(checked::require);
    return checked;
  }

  /** Has the writer take over the table in which the delivered rows are, if they keep its rules. */
  OptionalLong handOver(SqlWriter writer) {
    if (materialised == null || duckDb.context().keepsRawText()) {
      return OptionalLong.empty();
    }
    String rules =
        writer.rules().stream()
            .map(rule -> DuckDbSql.enclose(rule.condition()))
            .collect(joining(" AND "));
    return rules.isEmpty() || DuckDbChecks.holds(duckDb, materialised, rules)
        ? writer.adopt(materialised)
        : OptionalLong.empty();
  }

  private static String names(List<Column> columns) {
    return DuckDbSql.identifiers(columns.stream().map(Column::name).toList());
  }

  /** Whether the batches have just the target's columns, so that no layer has anything to do. */
  private boolean isDeliveredAsScanned() {
    return table.scan() instanceof BatchScan
        && table.needsNoSql()
        && areAlike(table.scanned().allColumns(), table.delivered().allColumns());
  }

  private static boolean areAlike(List<Column> some, List<Column> others) {
    return some.size() == others.size()
        && IntStream.range(0, some.size())
            .allMatch(
                i ->
                    some.get(i).name().equals(others.get(i).name())
                        && some.get(i).type().equals(others.get(i).type()));
  }

  /** No column of numbers can be widened to hold an interval. */
  private String fitting(int index) {
    Column column = table.selected().columns().get(index);
    return column.type().kind() == TypeKind.INTERVAL
            && table.delivered().columns().get(index).type().kind().isNumber()
        ? "if it is a duration in Parquet, keep its stored numbers with --type "
            + Texts.quote(column.name() + "=BIGINT")
        : "widen the column (see --evolve)";
  }

  /** {@code --type} names the source's columns, which {@code --select} may have renamed. */
  private String keepingAsText(int index) {
    String name = table.selected().columns().get(index).name();
    return table.scanned().columns().stream().anyMatch(column -> column.name().equals(name))
        ? "keep it as text with --type " + Texts.quote(name + "=VARCHAR")
        : "cast it to VARCHAR";
  }

  /** The delivered rows that keep the writer's rules, without their hidden columns. */
  String obeying(String delivered, SqlWriter writer) {
    BatchShape shape = table.delivered();
    String query = keeping(delivered, writer.rules());
    SqlWriter.Judged judged = writer.judge(query, shape.hasOrigins() ? SqlScan.ORIGIN : null);
    if (judged != null) {
      query = keeping(judged.query(), judged.rules());
    } else if (shape.hiddenColumns().isEmpty() && isDeliveredAsScanned()) {
      return query;
    }
    return "SELECT %s FROM %s".formatted(names(shape.columns()), DuckDbSql.enclose(query));
  }

  private String keeping(String query, List<RowRule> rules) {
    if (rules.isEmpty()) {
      return query;
    }
    return checked(table.delivered(), rules)
        .over(query, duckDb, ledger.guardRefusals(Conversions.Purpose.SQL_TARGET));
  }

  private String converted(
      String query,
      BatchShape from,
      BatchShape to,
      Map<String, ColumnParser> parsers,
      Conversions.Purpose purpose,
      IntFunction<String> reason) {
    GuardedSelect select = new GuardedSelect(from, table.scan().primaryKey(), purpose);
    for (int i = 0; i < from.columns().size(); i++) {
      Column column = from.columns().get(i);
      select.select(column, to.columns().get(i), reason.apply(i), parsers.get(column.name()));
    }
    return select.over(query, duckDb, ledger.guardRefusals(purpose));
  }
}
