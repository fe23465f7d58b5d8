package dev.waybill.kit.file.commit;

import dev.waybill.api.Ability;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.Transaction;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.table.TableDesign;
import dev.waybill.kit.file.table.TableUpdate;
import org.jspecify.annotations.Nullable;

/**
 * The connector's side of one load. The kit calls {@link #update} for each table, then {@link
 * #prepare} and {@link #send} unless the load fails, and in any case {@link #close}.
 *
 * @param <D> the connector's design of a table
 */
public interface PendingCommit<D extends TableDesign> extends AtomicCommit {
  /** How many tables may be staged at once, if the target limits that. */
  default int maxTables() {
    return Integer.MAX_VALUE;
  }

  /** Adds a table to the commit. Called once for each, perhaps on several threads. */
  TableUpdate update(D design);

  /** Adds a table that exists, and of which only the state changes. */
  default void touch(TableName table) {}

  /** As {@link Transaction#addView}. */
  default void addView(TableName name, View view, Mode mode) {
    throw Ability.VIEWS.notDeclared();
  }

  /**
   * Does what no attempt need repeat, such as moving the waiting files to their places. It is
   * called again after an update was made to {@link TableUpdate#startOver}.
   *
   * @param history what each attempt checks, and stores with the rows
   */
  void prepare(PendingHistory history);

  /** For {@link Ability#JOINT_COMMIT}: has {@link #send} publish a later load's changes too. */
  default void join(PendingCommit<?> later) {
    throw Ability.JOINT_COMMIT.notDeclared();
  }

  /** As {@link Transaction#snapshot}. */
  default @Nullable Long snapshot() {
    return null;
  }

  /**
   * Frees everything. Files that were placed are removed only for {@link
   * CommitOutcome#NOT_COMMITTED}. Never throws.
   */
  void close(CommitOutcome outcome);
}
