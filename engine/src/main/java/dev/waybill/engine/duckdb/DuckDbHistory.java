package dev.waybill.engine.duckdb;

import dev.waybill.api.TableName;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The tables of the schema {@code _waybill} in a DuckDB database. One process holds it, so none
 * races.
 */
final class DuckDbHistory {
  private static final TableName LOADS = new TableName(TableSelection.OWN_SCHEMA, "loads");
  private static final TableName STATES = new TableName(TableSelection.OWN_SCHEMA, "states");

  private final String catalog;
  private final Predicate<TableName> exists;

  /**
   * @param exists whether a table was there when the database was opened
   */
  DuckDbHistory(String catalog, Predicate<TableName> exists) {
    this.catalog = catalog;
    this.exists = exists;
  }

  List<String> waybills(@Nullable String loadId, int limit, DuckDb duckDb) {
    if (!exists.test(LOADS)) {
      return List.of();
    }
    return duckDb.query(
        "SELECT waybill FROM %s WHERE %s ORDER BY committed_at DESC LIMIT %s"
            .formatted(
                DuckDbSql.table(catalog, LOADS),
                loadId == null ? "true" : "load_id = " + DuckDbSql.literal(loadId),
                limit),
        row -> row.getString(1));
  }

  /**
   * @param key the table's name in the one spelling under which it is stored
   */
  @Nullable TableState state(TableName table, TableName key, DuckDb duckDb) {
    if (!exists.test(STATES)) {
      return null;
    }
    return duckDb
        .query(
            "SELECT version, state FROM %s WHERE table_name = %s"
                .formatted(DuckDbSql.table(catalog, STATES), DuckDbSql.literal(key.toString())),
            row -> new TableState(table, row.getLong(1), row.getString(2)))
        .stream()
        .findFirst()
        .orElse(null);
  }

  void record(HistoryEntry entry, UnaryOperator<TableName> key, DuckDb transaction) {
    String loads = DuckDbSql.table(catalog, LOADS);
    String states = DuckDbSql.table(catalog, STATES);
    StringJoiner sql = new StringJoiner("; ");
    sql.add(
        "CREATE SCHEMA IF NOT EXISTS %s.%s"
            .formatted(DuckDbSql.identifier(catalog), TableSelection.OWN_SCHEMA));
    sql.add(
        "CREATE TABLE IF NOT EXISTS %s (load_id VARCHAR NOT NULL, committed_at TIMESTAMPTZ NOT NULL, waybill VARCHAR NOT NULL)"
            .formatted(loads));
    sql.add(
        "INSERT INTO %s VALUES (%s, now(), %s)"
            .formatted(
                loads, DuckDbSql.literal(entry.loadId()), DuckDbSql.literal(entry.waybill())));
    if (!entry.states().isEmpty()) {
      sql.add(
          "CREATE TABLE IF NOT EXISTS %s (table_name VARCHAR NOT NULL, version BIGINT NOT NULL, state VARCHAR NOT NULL)"
              .formatted(states));
    }
    for (TableState state : entry.states()) {
      String name = DuckDbSql.literal(key.apply(state.table()).toString());
      sql.add("DELETE FROM %s WHERE table_name = %s".formatted(states, name));
      sql.add(
          "INSERT INTO %s VALUES (%s, %s, %s)"
              .formatted(states, name, state.version(), DuckDbSql.literal(state.text())));
    }
    transaction.execute(sql.toString());
  }
}
