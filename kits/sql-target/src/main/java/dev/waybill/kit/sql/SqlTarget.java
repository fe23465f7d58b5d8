package dev.waybill.kit.sql;

import dev.waybill.api.Ability;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.target.KeptSplits;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.Migration;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.kit.sql.schema.DdlDialect;
import dev.waybill.kit.sql.schema.SchemaMigration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An SQL database as a target. A connector describes and plans tables, and gives the kit its
 * dialect; the kit stages and writes the rows, and keeps the history and the splits of {@code
 * --resume}.
 */
public abstract class SqlTarget implements Target {
  private final Map<TableName, TablePlan> plans = new ConcurrentHashMap<>();
  private final Map<TableName, KeptNotes> claims = new ConcurrentHashMap<>();

  private @Nullable SchemaMigration migration;

  /** What the kit gives every target. */
  public static Abilities abilities(String system) {
    return Abilities.of(
        system,
        Ability.WRITE,
        Ability.MERGE,
        Ability.REPLACE_SOME,
        Ability.EVOLVE,
        Ability.RESUME,
        Ability.HISTORY,
        Ability.SQL_STEPS);
  }

  /** Maps the columns to the database's types, and refuses work that the table does not allow. */
  protected abstract TablePlan planTable(TableRequest request, TableWork work);

  /** Readies the database for a load, and drops the stages of dead ones. */
  protected abstract DatabaseTransaction openTransaction();

  protected abstract HistoryLayout historyLayout();

  /** Names the tables that keep a table's splits. It neither claims nor creates them. */
  protected abstract KeptTables keptTables(TableName table);

  /** For {@link Ability#MIGRATE}: gives the kit the database's {@link DdlDialect}. */
  protected SchemaMigration planMigration(MigrationRequest request) {
    throw Ability.MIGRATE.notDeclared();
  }

  @Override
  public final Migration migrate(MigrationRequest request) {
    migration = planMigration(request);
    return migration;
  }

  @Override
  public final TablePlan plan(TableRequest request) {
    TablePlan plan = planTable(request, TableWork.of(request));
    if (migration != null && migration.creates()) {
      plan = migration.draft(plan);
    }
    plans.put(request.name(), plan);
    return plan;
  }

  @Override
  public final LoadHistory history() {
    return new SqlHistory(historyLayout());
  }

  @Override
  public final KeptSplits claim(TableName table) {
    KeptTables tables = keptTables(table);
    tables.claim();
    KeptNotes kept = new KeptNotes(table, tables);
    claims.put(table, kept);
    return kept;
  }

  @Override
  public final Transaction begin() {
    return new SqlTransaction(
        openTransaction(),
        plans,
        claims,
        this::keptTables,
        this::historyLayout,
        hasTransactionalDdl(),
        migration);
  }
}
