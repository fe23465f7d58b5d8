package dev.waybill.duckdb;

import dev.waybill.api.TableName;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of the schema {@code _waybill} in a DuckDB database. */
public final class DuckDbHistory {
  private static final TableName LOADS = new TableName(TableSelection.OWN_SCHEMA, "loads");
  private static final TableName STATES = new TableName(TableSelection.OWN_SCHEMA, "states");

  private final String catalog;
  private final String loads;
  private final String states;
  private final DuckDbCatalog contents;

  public DuckDbHistory(String catalog, DuckDbCatalog contents) {
    this.catalog = catalog;
    this.contents = contents;
    loads = DuckDbSql.table(catalog, LOADS);
    states = DuckDbSql.table(catalog, STATES);
  }

  public List<String> waybills(@Nullable String loadId, int limit, SqlConnection duckDb) {
    if (!contents.has(LOADS)) {
      return List.of();
    }
    return duckDb.query(
        "SELECT waybill FROM %s WHERE %s ORDER BY committed_at DESC LIMIT %s"
            .formatted(
                loads, loadId == null ? "true" : "load_id = " + DuckDbSql.literal(loadId), limit),
        row -> row.getString(1));
  }

  public @Nullable TableState state(TableName table, SqlConnection duckDb) {
    if (!contents.has(STATES)) {
      return null;
    }
    return duckDb
        .query(
            "SELECT version, state FROM %s WHERE table_name = %s".formatted(states, key(table)),
            row -> new TableState(table, row.getLong(1), row.getString(2)))
        .stream()
        .findFirst()
        .orElse(null);
  }

  private static String key(TableName table) {
    return DuckDbSql.literal(DuckDbCatalog.key(table).toString());
  }

  /** The statements that make the schema and its tables, where they are missing. */
  public List<String> definition() {
    return List.of(
        "CREATE SCHEMA IF NOT EXISTS %s.%s"
            .formatted(DuckDbSql.identifier(catalog), TableSelection.OWN_SCHEMA),
        "CREATE TABLE IF NOT EXISTS %s (load_id VARCHAR NOT NULL, committed_at TIMESTAMPTZ NOT NULL, waybill VARCHAR NOT NULL)"
            .formatted(loads),
        "CREATE TABLE IF NOT EXISTS %s (table_name VARCHAR NOT NULL, version BIGINT NOT NULL, state VARCHAR NOT NULL)"
            .formatted(states));
  }

  /** Refuses an entry if another load has committed its id or a state's version since planning. */
  public void requireFirst(HistoryEntry entry, SqlConnection transaction) {
    if (transaction.queryLong(
            "SELECT count(*) FROM %s WHERE load_id = %s"
                .formatted(loads, DuckDbSql.literal(entry.loadId())))
        > 0) {
      throw entry.conflict();
    }
    for (TableState state : entry.states()) {
      if (transaction.queryLong(
              "SELECT count(*) FROM %s WHERE table_name = %s AND version >= %s"
                  .formatted(states, key(state.table()), state.version()))
          > 0) {
        throw state.conflict();
      }
    }
  }

  /** Adds an entry to the tables of {@link #definition}. */
  public void record(HistoryEntry entry, SqlConnection transaction) {
    transaction.execute(
        "INSERT INTO %s VALUES (%s, now(), %s)"
            .formatted(
                loads, DuckDbSql.literal(entry.loadId()), DuckDbSql.literal(entry.waybill())));
    for (TableState state : entry.states()) {
      String name = key(state.table());
      transaction.execute("DELETE FROM %s WHERE table_name = %s".formatted(states, name));
      transaction.execute(
          "INSERT INTO %s VALUES (%s, %s, %s)"
              .formatted(states, name, state.version(), DuckDbSql.literal(state.text())));
    }
  }
}
