package dev.waybill.engine.transfer;

import dev.waybill.api.Texts;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.files.format.typing.ColumnParser;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlWriter;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Builds the SQL from a table's scan to the types that its target takes, layer by layer. */
public final class TableQuery {
  private final PlannedTable table;
  private final Ledger ledger;
  private final DuckDb duckDb;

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
    return table.deletes() == null
        ? rows
        : new GoneRows(table.deletes(), table, ledger, duckDb).over(rows);
  }

  /** Whether the batches have just the target's columns, so that no layer has anything to do. */
  private boolean isDeliveredAsScanned() {
    List<Column> scanned = table.scanned().allColumns();
    List<Column> delivered = table.delivered().allColumns();
    return table.scan() instanceof BatchScan
        && table.needsNoSql()
        && scanned.size() == delivered.size()
        && IntStream.range(0, scanned.size())
            .allMatch(
                i ->
                    scanned.get(i).name().equals(delivered.get(i).name())
                        && scanned.get(i).type().equals(delivered.get(i).type()));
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
    return "SELECT %s FROM %s"
        .formatted(
            DuckDbSql.identifiers(shape.columns().stream().map(Column::name).toList()),
            DuckDbSql.enclose(query));
  }

  private String keeping(String query, List<RowRule> rules) {
    if (rules.isEmpty()) {
      return query;
    }
    BatchShape shape = table.delivered();
    GuardedSelect checked =
        new GuardedSelect(shape, table.scan().primaryKey(), Conversions.Purpose.SQL_TARGET);
    shape.columns().forEach(column -> checked.select(column, column, ""));
    rules.forEach(checked::require);
    return checked.over(query, duckDb, ledger.guardRefusals(Conversions.Purpose.SQL_TARGET));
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
