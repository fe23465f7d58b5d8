package dev.waybill.duckdb;

import dev.waybill.api.TableName;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.duckdb.dialect.DuckDbCatalog;
import dev.waybill.duckdb.dialect.DuckDbKeptTables;
import dev.waybill.duckdb.dialect.DuckDbSession;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.sql.DuckDb;
import java.util.function.Consumer;

/** One table's kept splits in a DuckDB file, each a transaction. The file's lock is the claim. */
final class LocalKeptTables extends DuckDbKeptTables {
  private final TargetFile file;
  private final TableName table;

  LocalKeptTables(TargetFile file, TableName table) {
    super(file.attach(), file.contents(), table, NewSqlTable.Creation.IN_PLACE);
    this.file = file;
    this.table = table;
  }

  @Override
  public void claim() {
    file.resumedTables().add(DuckDbCatalog.key(table));
  }

  @Override
  public boolean isAbandoned() {
    return true;
  }

  @Override
  public SqlSession reader() {
    return new DuckDbSession(file.duckDb());
  }

  @Override
  public SqlSession writer() {
    return new DuckDbSession(file.transaction());
  }

  @Override
  protected void inTransaction(Consumer<SqlSession> work) {
    try (DuckDb connection = file.duckDb().duplicate()) {
      connection.execute("BEGIN");
      work.accept(new DuckDbSession(connection));
      file.commit(connection);
    }
  }

  @Override
  public SplitWriter open(TablePlan plan, int split, NoteWriter notes) {
    DuckDb connection = file.duckDb().duplicate();
    connection.executeUncancelled("BEGIN");
    LocalTable target = new LocalTable(connection, file.attach(), plan);
    String stage = stageName(plan);
    return new QueryWriter(
        target,
        split,
        (query, mayReadTarget) ->
            target.session().execute("INSERT INTO %s %s".formatted(stage, query))) {
      @Override
      KeyViolations keys() {
        return new KeyViolations(target, stage, file.resumedTables());
      }

      @Override
      public Receipt finish(String note) {
        notes.write(target.session(), note);
        file.keep();
        file.commit(connection);
        return super.finish(note);
      }

      @Override
      public void close() {
        TargetFile.rollBackAndClose(connection);
      }
    };
  }

  @Override
  public StageTable stage(TablePlan plan) {
    // Each split ends in a short row group, and packing those would write the whole table again.
    file.duckDb().execute("SET max_vacuum_tasks = 0");
    return new LocalTable(file.transaction(), file.attach(), plan).filled(stageName(plan));
  }
}
