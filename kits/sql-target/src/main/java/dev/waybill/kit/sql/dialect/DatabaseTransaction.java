package dev.waybill.kit.sql.dialect;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Shortcuts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * A database's side of one load.
 *
 * <p>The kit calls {@link #start}, prepares the tables and writes them. To commit, it calls {@link
 * #beforeCommit}, renames and finishes each table, adds the views, writes the history, and calls
 * {@link #commit}. After a failure it calls {@link #rollBack}. It always ends with {@link #close}.
 */
public interface DatabaseTransaction {
  /** Begins the transaction. Kept splits have all been written by now. */
  void start();

  /**
   * Whether the transaction must be short. All rows are then staged outside it, and it begins only
   * in {@link #beforeCommit}, after which the kit changes the tables.
   */
  default boolean defersWrites() {
    return false;
  }

  /** See {@link Transaction#maxTables}. */
  default int maxTables() {
    return 1;
  }

  /** Called once for each new table, with its latest plan. It should not need the database. */
  NewSqlTable newTable(TablePlan plan);

  /** The same for a table that exists. */
  ExistingSqlTable existingTable(TablePlan plan);

  /** The foreign keys among two or more existing tables. */
  List<ForeignKey> foreignKeys(List<TableName> tables);

  /** Has a foreign key checked only at the commit. */
  default void defer(ForeignKey key) {}

  /**
   * Tells of keys that close a circle and cannot be deferred, before any table is emptied or
   * filled. Each child will come before its parent.
   *
   * @param tables all of the load's that exist
   */
  default void breakCircles(List<ForeignKey> keys, List<TableName> tables) {}

  /**
   * Whether a load should go by its order of tables, and be run again if that fails. To break a
   * circle costs locks or a search, and the rows may not need it.
   */
  static boolean triesOrderFirst(LoadContext context) {
    return !context.keepsRawText()
        && Shortcuts.of(context).allowAsSuspect("to fill a circle of tables in turn");
  }

  /**
   * Empties tables that may refer to each other, before any of them gets rows.
   *
   * @param deleteAll empties one table as the kit would, and returns its count
   * @return how many rows each had. A table that is left out is emptied when its turn comes
   */
  default Map<TableName, Long> emptyTogether(
      List<TableName> childrenFirst, ToLongFunction<TableName> deleteAll) {
    Map<TableName, Long> removed = new HashMap<>();
    childrenFirst.forEach(table -> removed.put(table, deleteAll.applyAsLong(table)));
    return removed;
  }

  /**
   * Whether any load may have kept splits in this database. Every load asks, so it must be quick.
   */
  boolean mayHaveKeptSplits();

  /** See {@link Transaction#execute}. */
  void execute(String statement);

  /** See {@link Transaction#addView}. Called by the commit. */
  default void addView(TableName name, View view, Mode mode) {
    throw Ability.VIEWS.notDeclared();
  }

  /** For {@link Transaction#finishMigration}. The tables have been renamed and finished by now. */
  default SchemaBuilder schemaBuilder() {
    throw Ability.MIGRATE.notDeclared();
  }

  /** See {@link Transaction#publish}. */
  default void publish(Publication publication) {
    throw Ability.PUBLISH.notDeclared();
  }

  /** The first step of the commit. */
  default void beforeCommit() {}

  /** The last step whose failure is sure to have published nothing. */
  default void prepareCommit() {}

  /** Commits, whether or not the load is cancelled meanwhile. */
  void commit();

  /** Finds out what a failed {@link #commit} has done. */
  CommitOutcome outcomeOf(LoadException failure);

  /** The message for a commit whose outcome is unknown, with what the user can do. */
  String unknownOutcome(LoadException failure);

  /** Ends a transaction that was not committed, and frees its locks. Never throws. */
  void rollBack();

  /**
   * Where DDL commits: a session beside the transaction, which still works after {@link #rollBack}.
   */
  default SqlSession ddlSession() {
    throw new UnsupportedOperationException("this database's DDL is part of the transaction");
  }

  /**
   * Drops the stages that are left, unless the outcome is unknown, and frees the connections. Never
   * throws.
   */
  void close(CommitOutcome outcome);
}
