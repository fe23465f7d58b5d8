package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.ColumnPredicate;
import dev.waybill.sql.analysis.ColumnPredicates;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds the stored rows that have the keys of some staged rows, in the files that may hold them.
 */
final class KeyLookup {
  private final String staged;
  private final DuckDb connection;
  private final List<ColumnPredicate> range = new ArrayList<>();
  private final String sameKey;
  private final RowChanges stored;

  /**
   * @param staged a table, or a query in parentheses, with at least one row
   */
  KeyLookup(String staged, List<String> key, TableUpdate update, DuckDb connection) {
    this.staged = staged;
    this.connection = connection;
    Map<String, Column> columns =
        update.layout().columns().stream().collect(toMap(Column::name, column -> column));
    sameKey =
        key.stream()
            .map(name -> sameValue(requireNonNull(columns.get(name))))
            .collect(joining(" AND "));
    stored = new RowChanges(update, range, connection);
  }

  /** The condition that a row called {@code stored} has the key of one called {@code staged}. */
  String sameKey() {
    return sameKey;
  }

  /**
   * Copies the matching rows to a temporary table.
   *
   * @param select a select list over {@code stored}, which are {@link LocatedRows}
   * @param condition what else they must meet
   */
  void copyMatches(String select, String condition, String table) {
    copy(select, "WHERE " + condition, table);
  }

  /** The same for whole rows, and no more than so many. */
  void copySomeMatches(int most, String table) {
    copy("stored.*", "LIMIT " + most, table);
  }

  private void copy(String select, String clause, String table) {
    try (Closer closer = new Closer()) {
      connection.execute(
          "CREATE OR REPLACE TEMP TABLE %s AS SELECT %s FROM (%s) AS stored SEMI JOIN %s AS staged ON %s %s"
              .formatted(table, select, stored.open(closer), staged, sameKey, clause));
    }
  }

  /** The way to change the rows that are found. */
  RowChanges stored() {
    return stored;
  }

  /** Compares one column of the key, and notes the range in which stored rows can match. */
  private String sameValue(Column column) {
    String name = identifier(column.name());
    if (!ColumnPredicates.isOrdered(column.type())
        || connection.queryLong("SELECT count(*) FROM %s WHERE %s IS NULL".formatted(staged, name))
            > 0) {
      return "stored.%1$s IS NOT DISTINCT FROM staged.%1$s".formatted(name);
    }
    connection.forEach(
        "SELECT CAST(min(%1$s) AS VARCHAR), CAST(max(%1$s) AS VARCHAR) FROM %2$s"
            .formatted(name, staged),
        row ->
            range.add(
                ColumnPredicate.between(
                    column,
                    constant(row.getString(1), column),
                    constant(row.getString(2), column))));
    // With this spelling DuckDB skips row groups, too.
    return "stored.%1$s = staged.%1$s".formatted(name);
  }

  private static String constant(String text, Column column) {
    return "CAST(%s AS %s)".formatted(literal(text), DuckDbSql.type(column.type()));
  }
}
