package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One table of a load: its DDL, and the ways into it. */
final class JdbcSqlTable implements NewSqlTable, ExistingSqlTable {
  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final JdbcTable table;
  private final Creation creation;
  private final JdbcTransaction transaction;
  private final TargetSessions sessions;

  /** Null unless {@link #createStage} has made one. */
  private @Nullable TableName ownStage;

  /** Whether the transaction has made a scratch table that its commit would keep. */
  private boolean dropsScratch;

  JdbcSqlTable(
      TargetDialect dialect,
      JdbcTable table,
      Creation creation,
      JdbcTransaction transaction,
      TargetSessions sessions) {
    this.dialect = dialect;
    this.database = dialect.database();
    this.table = table;
    this.creation = creation;
    this.transaction = transaction;
    this.sessions = sessions;
  }

  @Override
  public SqlSession session() {
    return new JdbcSqlSession(database, transaction.sessionFor(table), table.cannotLoad());
  }

  @Override
  public String name() {
    return database.quote(table.name());
  }

  /** The kit may name a new column as it was requested, or as it is spelled. */
  @Override
  public String quote(String column) {
    return database.quote(table.columnNames().contains(column) ? column : dialect.spell(column));
  }

  @Override
  public String literal(String text) {
    return database.literal(text);
  }

  @Override
  public void dropOld() {
    if (dialect.hasTransactionalDdl()) {
      session().execute("DROP TABLE " + name());
    } else {
      transaction.side().dropAtCommit(table.name(), transaction.nextStageName());
    }
  }

  @Override
  public Creation creation() {
    return creation;
  }

  @Override
  public void create() {
    List<String> statements = definitionOf(table.name());
    database.run(
        table.cannotLoad(),
        () -> {
          if (dialect.hasTransactionalDdl()) {
            Ddl.createSchemaOf(dialect, transaction.main(), table.name());
            transaction.main().execute(statements);
          } else {
            transaction.side().createSchemaOf(table.name());
            transaction.side().createEmpty(table.name(), statements);
          }
        });
  }

  private List<String> definitionOf(TableName name) {
    return transaction.planner().definition(table, name);
  }

  @Override
  public void alter(List<ColumnChange> changes) {
    for (String statement :
        changes.stream()
            .flatMap(change -> table.alterations().getOrDefault(change, List.of()).stream())
            .toList()) {
      if (dialect.hasTransactionalDdl()) {
        session().execute(statement);
      } else {
        database.run(table.cannotLoad(), () -> transaction.alterBeside(statement));
      }
    }
  }

  @Override
  public @Nullable StageTable writeDirectly(Runnable makeRoom) {
    if (!table.isNew() && table.request().inspected()) {
      return null;
    }
    makeRoom.run();
    return table.isNew()
        ? new JdbcStageTable(dialect, table, table.name(), transaction.main())
        : new ExistingTableStage(dialect, table, transaction.main());
  }

  @Override
  public StageTable createStage() {
    return database.call(
        table.cannotLoad(),
        () -> {
          if (table.isNew()) {
            transaction.side().createSchemaOf(table.name());
          }
          return table.isNew() && creation == Creation.RENAME ? createRenamed() : createScratch();
        });
  }

  /** It is in the table's schema, since those who may read another need not be allowed its rows. */
  private StageTable createRenamed() throws SQLException {
    TableName stage = new TableName(table.name().schema(), transaction.nextStageName());
    transaction.side().createStage(stage, definitionOf(stage));
    ownStage = stage;
    return new SideStageTable(dialect, table, stage, transaction.side(), sessions);
  }

  private StageTable createScratch() throws SQLException {
    TableName scratch = dialect.scratchName(table.name(), transaction.nextStageName());
    List<String> statements =
        dialect.createScratch(ScratchTable.of(dialect, scratch, table, false));
    if (dialect.hasTemporaryScratch()) {
      transaction.main().execute(statements);
    } else if (dialect.hasTransactionalDdl()) {
      transaction.main().execute(statements);
      dropsScratch = true;
    } else {
      transaction.side().createStage(scratch, statements);
    }
    ownStage = scratch;
    return new JdbcStageTable(dialect, table, scratch, transaction.main());
  }

  /** The stage that holds the rows: the one that was made here, or else that of kept splits. */
  private TableName stage() {
    return ownStage != null ? ownStage : OwnNames.keptRows(dialect, table.request().name());
  }

  @Override
  public void rename(StageTable stage) {
    if (dialect.hasTransactionalDdl()) {
      dialect.rename(Map.of(stage(), table.name())).forEach(session()::execute);
    } else {
      transaction.side().renameAtCommit(stage(), table, transaction.planner().migration() == null);
    }
  }

  @Override
  public long deleteAll() {
    return database.call(
        table.cannotLoad(), () -> dialect.deleteAll(transaction.main(), table.name()));
  }

  /** The rows are counted first, as a statement's count may take in or leave out cascades. */
  @Override
  public long deleteWhere(String condition) {
    database.run(table.cannotLoad(), () -> transaction.lockTable(table.name()));
    String rows = name() + " WHERE " + condition;
    long count;
    try {
      count = transaction.main().number(database.countOf(rows));
    } catch (SQLException e) {
      throw database.failure(table.cannotLoad(), e, ErrorCode.INVALID_SQL);
    }
    session().execute("DELETE FROM " + rows + " AND " + dialect.merges().loggedAsRows());
    return count;
  }

  @Override
  public long insert(String columns, String query, long rows) {
    return database.call(
        table.cannotLoad(), () -> dialect.insert(transaction.main(), table, columns, query));
  }

  @Override
  public boolean holds(String staged, String condition) {
    try {
      String rows =
          dialect.rowsToCheck(staged.startsWith("(") ? staged + " staged" : staged, table);
      return transaction.sessionFor(table).number(SqlTable.failures(rows, condition)) == 0;
    } catch (SQLException e) {
      throw database.failure(
          "cannot evaluate the check %s on table %s"
              .formatted(Texts.quote(condition), table.name()),
          e,
          ErrorCode.INVALID_SQL);
    }
  }

  @Override
  public MergeDialect mergeDialect() {
    return new JdbcMergeDialect(dialect, table, stage(), transaction);
  }

  @Override
  public void finish() {
    if (dropsScratch) {
      session().execute("DROP TABLE " + database.quote(stage()));
    }
  }
}
