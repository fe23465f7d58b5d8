package dev.waybill.api.target;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One load into a target. Readers see none of its rows before {@link #commit}, and all of them
 * after.
 *
 * <p>For each table the engine calls {@link #stage}, collects a receipt for each split, seals the
 * stage, checks the staged rows, and has them applied. The splits of a claimed table, and those of
 * a cluster's tasks, are all written before {@link #prepare}; any other table is staged after it.
 */
public interface Transaction extends AutoCloseable {
  /** After {@link #prepare}, how many tables may be on their way at once, each on its thread. */
  default int maxTables() {
    return 1;
  }

  /**
   * Called once, before any table is sealed. A target with foreign keys puts parents before their
   * children here, and empties the tables that are replaced together. What unfinished loads have
   * kept of these tables is dropped, by the commit at the latest, unless a running load has claimed
   * it. Every load calls this, so it must be quick.
   *
   * @param tables the names of the plans' requests, in the order that the engine would take
   * @return the same names, in the order to apply them. It holds if {@link #maxTables} is 1
   */
  default List<TableName> prepare(List<TableName> tables) {
    return tables;
  }

  /** Makes room for a table's rows. */
  Stage stage(TablePlan plan);

  /** For {@link Ability#CLUSTER_WRITE}: the same, for a table whose splits tasks will write. */
  default Stage stageForTasks(TablePlan plan) {
    throw Ability.CLUSTER_WRITE.notDeclared();
  }

  /**
   * For {@link Ability#VIEWS}: adds a view, after its tables and the views that it reads.
   *
   * @param mode {@link Mode#CREATE} refuses an existing view, and the others replace it
   */
  default void addView(TableName name, View view, Mode mode) {
    throw Ability.VIEWS.notDeclared();
  }

  /**
   * For {@link Ability#PUBLISH}: adds a view or a table, and its schema. It takes the place of one
   * of the same name and kind. A table's rows are counted against {@link Publication#rowCount}.
   */
  default void publish(Publication publication) {
    throw Ability.PUBLISH.notDeclared();
  }

  /**
   * For {@link Ability#SQL_STEPS}: runs a user's statement, now or in the commit. Such a
   * transaction is not prepared, and stages no table. Names without a schema are those of the
   * tables that a load makes. The rows of a result are discarded.
   */
  default void execute(String statement) {
    throw Ability.SQL_STEPS.notDeclared();
  }

  /**
   * For {@link Ability#MIGRATE}, once all tables are applied: adds what waits for their rows.
   *
   * @param rejects takes each row that is removed again, as it breaks a constraint
   */
  default void finishMigration(BiConsumer<TableName, Rejection> rejects) {
    throw Ability.MIGRATE.notDeclared();
  }

  /**
   * For a target that makes a write again in the commit, if another writer has overtaken it.
   *
   * @param revision hears if a table's result then differs. It gives the entry to store instead, or
   *     none if the load must fail
   */
  default void onNewResult(BiFunction<TableName, WriteResult, Optional<HistoryEntry>> revision) {}

  /**
   * Publishes every applied table, and drops what was kept for them. Failing to tidy up afterwards
   * is no error.
   *
   * @param entry goes into the history in the same step; null if there is none. One that is not
   *     required is left out if the user may not write history
   * @throws LoadException with {@link ErrorCode#CONFLICT} if another load has stored the entry's id
   *     or a state's version; with {@link ErrorCode#COMMIT_UNKNOWN} if the outcome cannot be found
   *     out. With any code but the last, nothing was published
   */
  void commit(@Nullable HistoryEntry entry);

  /**
   * For {@link Ability#JOINT_COMMIT}: does all of {@link #commit} but the publishing, which {@link
   * #commitHeld} does for several transactions at once.
   */
  default void hold(@Nullable HistoryEntry entry) {
    throw Ability.JOINT_COMMIT.notDeclared();
  }

  /**
   * Publishes this held transaction and later ones into the same target, all or none, and fails as
   * {@link #commit} does.
   */
  default void commitHeld(List<Transaction> later) {
    throw Ability.JOINT_COMMIT.notDeclared();
  }

  /** After the commit, the number of the snapshot that holds the rows, if the target has any. */
  default @Nullable Long snapshot() {
    return null;
  }

  /**
   * Discards what was not committed, but for kept splits, and unless the commit's outcome is
   * unknown. Never commits, and never throws: what it cannot remove, the next load will.
   */
  @Override
  void close();
}
