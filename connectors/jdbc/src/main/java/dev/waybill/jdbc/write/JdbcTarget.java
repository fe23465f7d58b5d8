package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.jdbc.lock.NamedLocks;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.kit.sql.SqlTarget;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.kit.sql.schema.SchemaMigration;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JDBC database as a target. */
public final class JdbcTarget extends SqlTarget {
  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final TargetSessions sessions;
  private final Function<TableName, Source> tables;
  private final JdbcPlanner planner;
  private final NamedLocks claims;
  private final JdbcHistory history;
  private @Nullable JdbcTransaction transaction;

  private JdbcTarget(TargetDialect dialect, Function<TableName, Source> tables) {
    this.dialect = dialect;
    this.tables = tables;
    database = dialect.database();
    sessions = new TargetSessions(database);
    planner = new JdbcPlanner(dialect, sessions);
    claims = dialect.locks();
    history = new JdbcHistory(dialect, planner, sessions, () -> transaction);
  }

  /**
   * Connects, and changes nothing.
   *
   * @param tables opens one of the database's tables as a source
   */
  public static Target open(TargetDialect dialect, Function<TableName, Source> tables) {
    JdbcTarget target = new JdbcTarget(dialect, tables);
    JdbcDatabase database = dialect.database();
    try {
      database.run(database.cannotLoad(), () -> dialect.inspect(target.sessions.planning()));
      return target;
    } catch (RuntimeException e) {
      target.close();
      throw e;
    }
  }

  @Override
  public @Nullable String schemaOf(String table) {
    return dialect.defaultSchema();
  }

  @Override
  public int maxNameBytes() {
    return dialect.maxNameBytes();
  }

  @Override
  public TableName localName(TableName name) {
    return dialect.localName(name);
  }

  @Override
  public boolean hasTransactionalDdl() {
    return dialect.hasTransactionalDdl();
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    try {
      return planner.describe(name);
    } catch (SQLException e) {
      throw database.failure("cannot load table " + name, e, ErrorCode.TARGET_FAILED);
    }
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return tables.apply(table);
  }

  @Override
  protected TablePlan planTable(TableRequest request, TableWork work) {
    return database.call("cannot load table " + request.name(), () -> planner.plan(request, work));
  }

  @Override
  protected SchemaMigration planMigration(MigrationRequest request) {
    JdbcDdl ddl = dialect.ddl();
    SchemaMigration migration = new SchemaMigration(request, ddl);
    planner.migrate(migration, ddl);
    if (migration.creates()) {
      sessions.startEachWith(ddl.ignoreForeignKeys());
    }
    return migration;
  }

  @Override
  protected DatabaseTransaction openTransaction() {
    transaction = new JdbcTransaction(dialect, planner, sessions, history);
    return transaction;
  }

  @Override
  protected HistoryLayout historyLayout() {
    return history;
  }

  @Override
  protected KeptTables keptTables(TableName table) {
    return new JdbcKeptTables(dialect, table, planner, sessions, claims, () -> transaction);
  }

  @Override
  public void close() {
    sessions.close();
    claims.close();
  }
}
