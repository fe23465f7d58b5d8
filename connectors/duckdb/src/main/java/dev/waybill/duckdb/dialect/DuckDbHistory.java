package dev.waybill.duckdb.dialect;

import dev.waybill.api.TableName;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tables {@code loads} and {@code states} of the schema {@code _waybill}. They have no keys.
 */
public abstract class DuckDbHistory implements HistoryLayout {
  private static final TableName LOADS = new TableName(TableSelection.OWN_SCHEMA, "loads");
  private static final TableName STATES = new TableName(TableSelection.OWN_SCHEMA, "states");

  private final Supplier<String> catalog;
  private boolean exists;

  /** Asks for the attached database's name only once the tables are there. */
  protected DuckDbHistory(Supplier<String> catalog, DuckDbCatalog contents) {
    this.catalog = catalog;
    exists = isIn(contents);
  }

  public static boolean isIn(DuckDbCatalog contents) {
    return contents.has(LOADS) && contents.has(STATES);
  }

  /** The statements that make the schema and its tables, where they are missing. */
  public static List<String> definition(String catalog) {
    return List.of(
        DuckDbDdl.createSchema(catalog, LOADS),
        "CREATE TABLE IF NOT EXISTS %s (load_id VARCHAR NOT NULL, committed_at TIMESTAMPTZ NOT NULL, waybill VARCHAR NOT NULL)"
            .formatted(DuckDbSql.table(catalog, LOADS)),
        "CREATE TABLE IF NOT EXISTS %s (table_name VARCHAR NOT NULL, version BIGINT NOT NULL, state VARCHAR NOT NULL)"
            .formatted(DuckDbSql.table(catalog, STATES)));
  }

  /**
   * Makes sure that the tables are there, and that no other load stores the same id or states
   * meanwhile.
   */
  protected abstract void reserve(SqlSession transaction, HistoryEntry entry);

  @Override
  public final boolean prepare(SqlSession transaction, HistoryEntry entry) {
    reserve(transaction, entry);
    exists = true;
    return true;
  }

  @Override
  public @Nullable Loads loads(SqlSession session) {
    return exists ? new Loads(DuckDbSql.table(catalog.get(), LOADS), "true", "committed_at") : null;
  }

  @Override
  public List<StateRow> stateRows(TableName table) {
    return exists
        ? List.of(
            StateRow.of(
                DuckDbSql.table(catalog.get(), STATES), DuckDbCatalog.key(table).spelling()))
        : List.of();
  }

  @Override
  public boolean hasUniqueIds() {
    return false;
  }

  @Override
  public boolean addLoad(SqlSession transaction, HistoryEntry entry) {
    return transaction.insertIfNew(
        "INSERT INTO %s VALUES (?, now(), ?)".formatted(DuckDbSql.table(catalog.get(), LOADS)),
        entry.loadId(),
        entry.waybill());
  }
}
