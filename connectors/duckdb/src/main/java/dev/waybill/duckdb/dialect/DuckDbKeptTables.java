package dev.waybill.duckdb.dialect;

import dev.waybill.api.TableName;
import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.NewSqlTable.Creation;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One table's kept splits: their rows in a stage, and a row for each in {@code _waybill.parts}.
 * DuckDB cannot move a table to another schema, so a stage that is to be renamed stands in its
 * table's schema, and any other in {@code _waybill}.
 */
public abstract class DuckDbKeptTables implements KeptTables {
  private static final TableName NOTES = new TableName(TableSelection.OWN_SCHEMA, "parts");

  private final String catalog;
  private final Creation creation;
  private final String key;
  private final TableName besideTable;
  private final TableName inOwnSchema;
  private boolean hasNotes;

  protected DuckDbKeptTables(
      String catalog, DuckDbCatalog contents, TableName table, Creation creation) {
    this.catalog = catalog;
    this.creation = creation;
    key = DuckDbCatalog.key(table).spelling();
    String stage = "_waybill_kept_" + DigestText.digest(key).replace("-", "");
    besideTable = new TableName(table.schema(), stage);
    inOwnSchema = new TableName(TableSelection.OWN_SCHEMA, stage);
    hasNotes = mayBeIn(contents);
  }

  /** Whether a load with {@code --resume} had been in the database when it was opened. */
  static boolean mayBeIn(DuckDbCatalog contents) {
    return contents.has(NOTES);
  }

  /** Runs work in a transaction of its own, and commits it. */
  protected abstract void inTransaction(Consumer<SqlSession> work);

  @Override
  public final void store(Consumer<SqlSession> work) {
    inTransaction(
        session -> {
          // This comes first, so that the work also sees notes added since the catalog was read.
          session.execute(DuckDbDdl.createSchema(catalog, NOTES));
          session.execute(
              "CREATE TABLE IF NOT EXISTS %s (table_name VARCHAR NOT NULL, part INTEGER NOT NULL, note VARCHAR NOT NULL)"
                  .formatted(DuckDbSql.table(catalog, NOTES)));
          hasNotes = true;
          work.accept(session);
        });
  }

  @Override
  public @Nullable Notes notes() {
    return hasNotes ? new Notes(DuckDbSql.table(catalog, NOTES), key) : null;
  }

  @Override
  public void create(SqlSession session, TablePlan plan) {
    if (isRenamed(plan)) {
      session.execute(DuckDbDdl.createSchema(catalog, besideTable));
      session.execute(DuckDbDdl.createTable(stageName(plan), plan.request(), plan.columns()));
    } else {
      session.execute(DuckDbDdl.createStage(stageName(plan), plan));
    }
  }

  @Override
  public void drop(SqlSession session) {
    for (TableName stage : List.of(besideTable, inOwnSchema)) {
      session.execute("DROP TABLE IF EXISTS " + DuckDbSql.table(catalog, stage));
    }
  }

  /** The stage, for SQL. */
  protected final String stageName(TablePlan plan) {
    return DuckDbSql.table(catalog, isRenamed(plan) ? besideTable : inOwnSchema);
  }

  private boolean isRenamed(TablePlan plan) {
    return creation != Creation.COPY && plan.request().existing() == null;
  }
}
