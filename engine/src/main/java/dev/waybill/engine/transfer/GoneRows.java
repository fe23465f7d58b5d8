package dev.waybill.engine.transfer;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.plan.KeyComparison;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.ScanPlanner;
import dev.waybill.engine.plan.Stamps;
import dev.waybill.engine.repeat.DeleteScope;
import dev.waybill.engine.repeat.ReadAgainException;
import dev.waybill.files.format.typing.ColumnParser;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import dev.waybill.sql.convert.JsonSql;
import dev.waybill.sql.scan.ScanQuery;
import dev.waybill.sql.scan.SplitReader;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs a {@link KeyComparison}, and adds a delete to a merge's rows for each key that is gone. */
final class GoneRows {
  private static final String ARRIVED = "temp.main.waybill_arrived";
  private static final String SOURCE_KEYS = "temp.main.waybill_source_keys";
  private static final String GONE = "temp.main.waybill_gone_keys";

  private final KeyComparison comparison;
  private final PlannedTable table;
  private final Ledger ledger;
  private final DuckDb duckDb;
  private final List<Column> key;
  private final String keys;
  private final KeySets sets;

  GoneRows(KeyComparison comparison, PlannedTable table, Ledger ledger, DuckDb duckDb) {
    this.comparison = comparison;
    this.table = table;
    this.ledger = ledger;
    this.duckDb = duckDb;
    key = comparison.key().stream().map(table.target().deliveredColumns()::get).toList();
    sets = new KeySets(key);
    keys = sets.names();
  }

  /** Runs a query of the delivered rows, and returns the table that has them. */
  String keep(String query) {
    duckDb.execute("CREATE OR REPLACE TEMP TABLE %s AS %s".formatted(ARRIVED, query));
    return ARRIVED;
  }

  /** Adds the deletes to a table of the delivered rows. */
  void addTo(String rows) {
    duckDb.execute("CREATE OR REPLACE TEMP TABLE %s AS %s".formatted(GONE, goneKeys(rows)));
    requireReallyGone();
    if (!table.selected().marksAbsent()) {
      duckDb.execute("ALTER TABLE %s ADD COLUMN %s VARCHAR".formatted(rows, Write.Merge.ABSENT));
    }
    List<String> names = table.delivered().allColumns().stream().map(Column::name).toList();
    ledger.countDeletes(
        duckDb.execute(
            "INSERT INTO %s (%s) SELECT %s FROM %s"
                .formatted(rows, DuckDbSql.identifiers(names), deleteRow(), GONE)));
  }

  private String goneKeys(String rows) {
    String stored = comparison.stored();
    String none = "SELECT %s FROM %s WHERE false".formatted(keys, stored);
    boolean hasBadRows = ledger.hasRejected();
    if (!comparison.narrowed() && !hasBadRows) {
      return "SELECT DISTINCT %s FROM %s%s"
          .formatted(keys, sets.lacking(stored, rows), repeatedKeys());
    }
    long added = count(sets.lacking(rows, stored));
    if (comparison.narrowed() && comparison.countsNewKeys()) {
      ledger.countNewKeys(added);
    }
    long expected = count(stored) + added;
    if (!hasBadRows && comparison.total().equals(OptionalLong.of(expected))) {
      return none;
    }
    if (!readKeys(comparison.allRows().get(), "true")) {
      ledger.notice(
          "no row is deleted, as the key of a rejected row cannot be read; mend that row");
      return none;
    }
    long total = count(SOURCE_KEYS);
    ledger.countSource(total);
    duckDb.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS FROM %s"
            .formatted(GONE, sets.lacking(sets.lacking(stored, SOURCE_KEYS), rows)));
    // Equal counts show that the table will have each key of the source, and each once.
    if (comparison.narrowed()
        && !hasBadRows
        && (sourceRepeats() || (expected - count(GONE) != total && hasGap(rows)))) {
      comparison.onGap().run();
      throw new ReadAgainException();
    }
    return "SELECT DISTINCT * FROM " + GONE;
  }

  /** A sync also makes one row of several that the table has for a key, by deleting them first. */
  private String repeatedKeys() {
    return hasRepeats()
        ? " UNION SELECT %1$s FROM %2$s GROUP BY ALL HAVING count(*) > 1"
            .formatted(keys, comparison.stored())
        : "";
  }

  private boolean hasRepeats() {
    return table.increment() != null
        && table.increment().syncs()
        && count("(" + sets.repeats(comparison.stored()) + ")") > 0;
  }

  private boolean sourceRepeats() {
    return comparison.mayRepeat() && count("(" + sets.repeats(SOURCE_KEYS) + ")") > 0;
  }

  private boolean hasGap(String rows) {
    return count(sets.lacking(sets.lacking(SOURCE_KEYS, comparison.stored()), rows)) > 0
        || hasRepeats();
  }

  /**
   * Refuses to delete a row that the source has, and that only DuckDB finds within its condition.
   */
  private void requireReallyGone() {
    DeleteScope scope = table.scope();
    if (scope == null || !scope.mayTakeMore() || count(GONE) == 0) {
      return;
    }
    readKeys(comparison.unfiltered().get(), scope.where());
    duckDb.forEach(
        "SELECT %s FROM (FROM %s INTERSECT FROM %s) LIMIT 1"
            .formatted(JsonSql.ofRow(key), GONE, SOURCE_KEYS),
        row -> {
          throw scope.disagreement(table.name(), row.getString(1));
        });
  }

  /**
   * Fills {@link #SOURCE_KEYS} from the rows that meet a condition, and returns false if some row's
   * key is unknown.
   */
  private boolean readKeys(ScanPlanner.Planned all, String condition) {
    AtomicBoolean complete = new AtomicBoolean(true);
    ReadAccount account = ReadAccount.keepingNothing(rejection -> complete.set(false));
    GuardedSelect.Refusals refusals = (origin, row, column, reason, rawText) -> complete.set(false);

    List<Column> selected = comparison.key().stream().map(table.selected().columns()::get).toList();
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
      duckDb.execute(
          "CREATE OR REPLACE TEMP TABLE %s AS SELECT %s FROM %s"
              .formatted(SOURCE_KEYS, keys, DuckDbSql.enclose(rows)));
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

  private long count(String rows) {
    return duckDb.queryLong("SELECT count(*) FROM " + rows);
  }

  /** A select list of a staged delete, over its key. */
  private String deleteRow() {
    Write.Merge merge = (Write.Merge) table.target().request().write();
    Stamps stamps = table.stamps();
    StringJoiner values = new StringJoiner(", ");
    StringBuilder marks = new StringBuilder();
    int stored = table.target().columns().size();
    List<Column> columns = table.delivered().allColumns();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      String value = "NULL";
      if (key.contains(column)) {
        value = identifier(column.name());
      } else if (stamps != null
          && merge.endColumn() != null
          && column.name().equalsIgnoreCase(merge.timeColumn())) {
        value =
            new Conversions(Conversions.Purpose.SQL_TARGET)
                .of(stamps.time(), DataType.TIMESTAMPTZ, column.type())
                .value();
      } else if (i == stored) {
        value = DuckDbSql.literal(marks + Write.Merge.DELETE);
      } else if (column.name().equals(SqlScan.ORIGIN)) {
        value = "0";
      }
      marks.append(value.equals("NULL") ? '1' : '0');
      values.add("CAST(%s AS %s)".formatted(value, DuckDbSql.type(column.type())));
    }
    return values.toString();
  }
}
