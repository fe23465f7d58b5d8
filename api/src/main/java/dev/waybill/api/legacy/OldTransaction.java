package dev.waybill.api.legacy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.TablePlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One load into a target. Readers see none of its rows before {@link #commit}, and all of them
 * after. Tables may be staged from several threads at once, up to {@link #maxTables}.
 */
public interface OldTransaction extends AutoCloseable {
  /** How many tables may be between {@link #stage} and {@link OldStage#seal} at once. */
  default int maxTables() {
    return 1;
  }

  /**
   * Called once, before any table is staged. A target with foreign keys puts parents before their
   * children here, and empties the tables that are replaced together.
   *
   * @param tables the names of the plans' requests, in the order that the engine would take
   * @return the same names, in the order to stage them. It holds if {@link #maxTables} is 1
   */
  default List<TableName> prepare(List<TableName> tables) {
    return tables;
  }

  OldStage stage(TablePlan plan);

  /**
   * Publishes every sealed stage. Failing to tidy up afterwards is no error.
   *
   * @throws LoadException with {@link ErrorCode#COMMIT_UNKNOWN} if the outcome cannot be found out;
   *     with any other code, nothing was published
   */
  void commit();

  /** After the commit, the number of the snapshot that holds the rows, if the target has any. */
  default @Nullable Long snapshot() {
    return null;
  }

  /**
   * Discards what was not committed, unless the commit's outcome is unknown. Never commits, and
   * never throws: what it cannot remove, the next load will.
   */
  @Override
  void close();
}
