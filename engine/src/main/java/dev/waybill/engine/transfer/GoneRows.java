package dev.waybill.engine.transfer;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.log.DoubtfulKeys;
import dev.waybill.engine.plan.KeyComparison;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.Stamps;
import dev.waybill.engine.repeat.DeleteScope;
import dev.waybill.engine.repeat.ReadAgainException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.JsonSql;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;

/** Runs a {@link KeyComparison}, and adds a delete to a merge's rows for each key that is gone. */
final class GoneRows {
  private static final String ARRIVED = "temp.main.waybill_arrived";
  private static final String SOURCE_KEYS = SourceKeys.TABLE;
  private static final String GONE = "temp.main.waybill_gone_keys";

  private final KeyComparison comparison;
  private final PlannedTable table;
  private final Ledger ledger;
  private final DuckDb duckDb;
  private final List<Column> key;
  private final String keys;
  private final KeySets sets;
  private final SourceKeys sourceKeys;

  GoneRows(KeyComparison comparison, PlannedTable table, Ledger ledger, DuckDb duckDb) {
    this.comparison = comparison;
    this.table = table;
    this.ledger = ledger;
    this.duckDb = duckDb;
    key = comparison.key().stream().map(table.target().deliveredColumns()::get).toList();
    sets = new KeySets(key);
    sourceKeys =
        new SourceKeys(
            table,
            comparison.key().stream().map(table.selected().columns()::get).toList(),
            key,
            duckDb);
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
    if (comparison.logged() != null) {
      return loggedKeys(comparison.logged(), rows);
    }
    String stored = stored();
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
    if (!sourceKeys.read(comparison.allRows().get(), "true")) {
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

  private String stored() {
    return requireNonNull(comparison.stored());
  }

  /** Some of these keys may never have been stored. */
  private String loggedKeys(DoubtfulKeys logged, String rows) {
    sourceKeys.read(logged);
    String gone = sets.lacking(SOURCE_KEYS, rows);
    return comparison.stored() == null
        ? "SELECT DISTINCT * FROM " + gone
        : "FROM %s INTERSECT FROM %s".formatted(gone, stored());
  }

  /** A sync also makes one row of several that the table has for a key, by deleting them first. */
  private String repeatedKeys() {
    return hasRepeats()
        ? " UNION SELECT %1$s FROM %2$s GROUP BY ALL HAVING count(*) > 1".formatted(keys, stored())
        : "";
  }

  private boolean hasRepeats() {
    return table.increment() != null
        && table.increment().syncs()
        && count("(" + sets.repeats(stored()) + ")") > 0;
  }

  private boolean sourceRepeats() {
    return comparison.mayRepeat() && count("(" + sets.repeats(SOURCE_KEYS) + ")") > 0;
  }

  private boolean hasGap(String rows) {
    return count(sets.lacking(sets.lacking(SOURCE_KEYS, stored()), rows)) > 0 || hasRepeats();
  }

  /**
   * Refuses to delete a row that the source has, and that only DuckDB finds within its condition.
   */
  private void requireReallyGone() {
    DeleteScope scope = table.scope();
    if (scope == null || !scope.mayTakeMore() || count(GONE) == 0) {
      return;
    }
    sourceKeys.read(comparison.unfiltered().get(), scope.where());
    duckDb.forEach(
        "SELECT %s FROM (FROM %s INTERSECT FROM %s) LIMIT 1"
            .formatted(JsonSql.ofRow(key), GONE, SOURCE_KEYS),
        row -> {
          throw scope.disagreement(table.name(), row.getString(1));
        });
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
