package dev.waybill.engine.transfer;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.type.Column;
import dev.waybill.engine.log.DoubtfulKeys;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.ScanPlanner;
import dev.waybill.files.format.typing.ColumnParser;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import dev.waybill.sql.scan.ScanQuery;
import dev.waybill.sql.scan.SplitReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Reads keys from the source into a temporary table, converted as those of its rows are.
 *
 * @param selected the key's columns as the source has them
 * @param key the same as they are delivered
 */
record SourceKeys(PlannedTable table, List<Column> selected, List<Column> key, DuckDb duckDb) {
  static final String TABLE = "temp.main.waybill_source_keys";

  /** Fills {@link #TABLE} from a log. A key that the table's types cannot hold is not in it. */
  void read(DoubtfulKeys logged) {
    String casts =
        selected.stream()
            .map(
                column ->
                    "TRY_CAST(%s AS %s) AS %1$s"
                        .formatted(identifier(column.name()), DuckDbSql.type(column.type())))
            .collect(joining(", "));
    try (Closer closer = new Closer()) {
      String typed =
          "FROM (SELECT %s FROM (%s)) WHERE COLUMNS(*) IS NOT NULL"
              .formatted(casts, ScanQuery.openStrictly(logged, duckDb, closer));
      keep(
          converted(
              typed,
              new BatchShape(selected, false, false),
              selected,
              key,
              table.text().delivered(),
              Conversions.Purpose.SQL_TARGET,
              (origin, row, column, reason, rawText) -> {}));
    }
  }

  private void keep(String rows) {
    duckDb.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS SELECT %s FROM %s"
            .formatted(TABLE, new KeySets(key).names(), DuckDbSql.enclose(rows)));
  }

  /**
   * Fills {@link #TABLE} from the rows that meet a condition, and returns false if some row's key
   * is unknown.
   */
  boolean read(ScanPlanner.Planned all, String condition) {
    AtomicBoolean complete = new AtomicBoolean(true);
    ReadAccount account = ReadAccount.keepingNothing(rejection -> complete.set(false));
    GuardedSelect.Refusals refusals = (origin, row, column, reason, rawText) -> complete.set(false);

    try (Closer closer = new Closer()) {
      String rows =
          ScanQuery.open(
                  all.scan(),
                  scan -> SplitReader.open(scan, account, duckDb.context().jobs()),
                  account,
                  duckDb,
                  closer)
              .sql();
      rows =
          converted(
              rows,
              all.scanned(),
              all.scanned().columns(),
              all.declared().columns(),
              table.text().declared(),
              Conversions.Purpose.DECLARED,
              refusals);
      if (all.filter() != null) {
        rows = all.filter().over(rows, duckDb);
      }
      rows = "FROM %s WHERE %s".formatted(DuckDbSql.enclose(rows), DuckDbSql.enclose(condition));
      List<Column> own =
          selected.stream()
              .map(
                  column ->
                      all.output().columns().stream()
                          .filter(each -> each.name().equals(column.name()))
                          .findFirst()
                          .orElseThrow())
              .toList();
      rows =
          converted(
              rows,
              all.output(),
              own,
              key,
              table.text().delivered(),
              Conversions.Purpose.SQL_TARGET,
              refusals);
      closer.add(duckDb.inAnyOrder());
      keep(rows);
    }
    return complete.get();
  }

  private String converted(
      String query,
      BatchShape shape,
      List<Column> from,
      List<Column> to,
      Map<String, ColumnParser> parsers,
      Conversions.Purpose purpose,
      GuardedSelect.Refusals refusals) {
    GuardedSelect select = new GuardedSelect(shape, List.of(), purpose);
    for (int i = 0; i < from.size(); i++) {
      boolean parses = ColumnParser.reads(from.get(i).type(), to.get(i).type());
      select.select(from.get(i), to.get(i), "", parses ? parsers.get(from.get(i).name()) : null);
    }
    return select.over(query, duckDb, refusals);
  }
}
