package dev.waybill.engine.transfer;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Origins;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.engine.plan.AbsentValues;
import dev.waybill.engine.plan.Deduplication;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.repeat.RangeWindow;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.JsonSql;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Runs a {@link Deduplication}. The rows wait in a temporary table, which spills to scratch space.
 */
record DistinctRows(Deduplication rule, PlannedTable table, Ledger ledger, DuckDb duckDb) {
  static final String ROWS = "temp.main.waybill_rows";

  /** What {@link #over} returns if it leaves out none of the {@link #ROWS}. */
  static final String ALL = "FROM " + ROWS;

  /** Runs {@code query}, which has the table's selected shape, and selects the rows to load. */
  String over(String query) {
    Deduplication.StoredCursor cursor = rule.stored();
    RangeWindow range = rule.range();
    String read =
        cursor != null
            ? cursor.window().narrow(query, cursor.from())
            : range != null ? range.narrow(query) : query;
    if (range != null && range.isAllNew()) {
      return read;
    }
    duckDb.execute("CREATE OR REPLACE TEMP TABLE %s AS %s".formatted(ROWS, read));
    String rows = ALL;
    if (cursor != null) {
      rows = cursor.window().unseen(ROWS, duckDb);
      ledger.moveCursor(cursor.window().advance(ROWS, cursor.notes(), duckDb));
      if (cursor.late() != null) {
        ledger.leaveOut(Deduplication.LOADED_BEFORE, cursor.late().settle(ROWS, duckDb));
      }
    } else if (range != null) {
      rows = range.unseen(ROWS, duckDb, ledger::notice);
    }
    if (!rule.mergeKey().isEmpty()) {
      rows = onePerKey();
    }
    if (rows.equals(ALL)) {
      return rows;
    }
    long leftOut =
        duckDb.queryLong(
            "SELECT (SELECT count(*) FROM %s) - count(*) FROM (%s)".formatted(ROWS, rows));
    ledger.leaveOut(
        rule.mergeKey().isEmpty() ? Deduplication.LOADED_BEFORE : "superseded row", leftOut);
    return rows;
  }

  /** Of several rows with one key, the latest wins. None is ever picked by chance. */
  private String onePerKey() {
    if (duckDb.queryLong(
            "SELECT count(*) FROM (%s LIMIT 1)"
                .formatted(new KeySets(rule.mergeKey()).repeats(ROWS)))
        == 0) {
      return ALL;
    }
    requireEqualWinners();
    String select =
        table.selected().marksAbsent() && rule.latest() != null ? filledFromEarlierRows() : "*";
    return "SELECT %s FROM %s AS candidate QUALIFY row_number() %s = 1"
        .formatted(select, ROWS, latestFirst(""));
  }

  private String keys() {
    return DuckDbSql.identifiers(rule.mergeKey().stream().map(Column::name).toList());
  }

  /** A window over the rows of one key, ordered by {@code first} and then latest first. */
  private String latestFirst(String first) {
    Column cursor = rule.latest();
    return "OVER (PARTITION BY %s%s)"
        .formatted(
            keys(),
            cursor == null
                ? ""
                : " ORDER BY %scandidate.%s DESC NULLS LAST"
                    .formatted(first, DuckDbSql.identifier(cursor.name())));
  }

  /** What the latest row lacks comes from the latest that has it, as if each were merged alone. */
  private String filledFromEarlierRows() {
    List<Column> columns = table.selected().columns();
    StringJoiner replaced = new StringJoiner(", ", "* REPLACE (", ")");
    List<String> lacking = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String marked = AbsentValues.isMarked(i);
      replaced.add(
          "first_value(%1$s) %2$s AS %1$s"
              .formatted(DuckDbSql.identifier(columns.get(i).name()), latestFirst(marked + ", ")));
      lacking.add("bool_and(%s) OVER (PARTITION BY %s)".formatted(marked, keys()));
    }
    return replaced.add(AbsentValues.spell(lacking) + " AS " + Write.Merge.ABSENT).toString();
  }

  private void requireEqualWinners() {
    BatchShape shape = table.selected();
    Origins origins = shape.hasOrigins() ? table.scan().origins() : null;
    String values = JsonSql.ofRow(shape.columns());
    duckDb.forEach(
        "SELECT %s, min(%s), max(%2$s) FROM (FROM %s AS candidate QUALIFY rank() %s = 1) GROUP BY %s HAVING count(*) > 1 AND min(%s) <> max(%6$s) ORDER BY 2 LIMIT 1"
            .formatted(
                JsonSql.ofRow(rule.mergeKey()),
                origins == null ? "0" : SqlScan.ORIGIN,
                ROWS,
                latestFirst(""),
                keys(),
                shape.marksAbsent()
                    ? "concat(%s, %s)".formatted(values, Write.Merge.ABSENT)
                    : values),
        row -> {
          String places =
              origins == null
                  ? table.source().description() + " holds"
                  : "%s and %s hold"
                      .formatted(origins.place(row.getLong(2)), origins.place(row.getLong(3)));
          throw new LoadException(
              ErrorCode.DUPLICATE_KEY,
              "%s the key %s with different values%s"
                  .formatted(
                      places,
                      Texts.shorten(row.getString(1), 200),
                      rule.latest() == null
                          ? "; name the column that tells the later row with --latest-by, or add a column to --key"
                          : " and the same %s; name a finer column with --latest-by, or add a column to --key"
                              .formatted(Texts.quote(rule.latest().name()))));
        });
  }
}
