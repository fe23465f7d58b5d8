package dev.waybill.postgresql.target;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.postgresql.migrate.HiddenTables;
import dev.waybill.postgresql.stage.CopyStage;
import dev.waybill.postgresql.stage.KitSession;
import dev.waybill.postgresql.stage.LoadSessions;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** For {@code --resume} in a migration: the hidden table itself keeps its rows, and its indexes. */
final class MigratedKeptTables implements KeptTables {

  private final TableName table;
  private final HiddenTables tables;
  private final Supplier<LoadSessions> sessions;
  private final PlannedTables planned;
  private final String action;

  MigratedKeptTables(
      TableName table,
      HiddenTables tables,
      Supplier<LoadSessions> sessions,
      PlannedTables planned) {
    this.table = table;
    this.tables = tables;
    this.sessions = sessions;
    this.planned = planned;
    action = "cannot keep the rows of table " + Texts.quote(table.toString());
  }

  /** The migration has claimed all of its tables. */
  @Override
  public void claim() {}

  @Override
  public boolean isAbandoned() {
    return false;
  }

  @Override
  public SqlSession reader() {
    return KitSession.reading(sessions.get(), action);
  }

  @Override
  public SqlSession writer() {
    return KitSession.on(sessions.get().main(), action);
  }

  @Override
  public @Nullable Notes notes() {
    String notes = tables.notes();
    return notes == null ? null : new Notes(notes, table.spelling());
  }

  @Override
  public void store(Consumer<SqlSession> work) {
    tables.open(sessions.get());
    sessions.get().store(action, session -> work.accept(writer()));
  }

  @Override
  public void create(SqlSession main, TablePlan plan) {
    sessions.get().main().run(action, session -> tables.recreate(session, table));
  }

  /** The commit moves the table, and {@link #create} replaces it. */
  @Override
  public void drop(SqlSession main) {}

  @Override
  public int maxWriters() {
    tables.open(sessions.get());
    return KeptSplitWriter.mostAtOnce(sessions.get());
  }

  @Override
  public SplitWriter open(TablePlan plan, int split, NoteWriter notes) {
    return new KeptSplitWriter(
        planned.migrated(table).destination(tables), split, sessions.get(), notes, action);
  }

  @Override
  public StageTable stage(TablePlan plan) {
    return new CopyStage.Filled(
        tables.rows(table), planned.migrated(table).destination(tables), sessions.get());
  }
}
