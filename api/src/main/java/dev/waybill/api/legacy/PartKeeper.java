package dev.waybill.api.legacy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableName;
import java.util.List;

/**
 * A target that can keep the finished parts of a load out of readers' sight, beyond that load's
 * end, which {@code --resume} needs. The engine claims each table, writes the parts that are
 * missing, and only then begins the transaction that publishes them all.
 */
public interface PartKeeper extends OldTarget {
  /**
   * What is kept for a table, which is this load's alone until the target is closed.
   *
   * @throws dev.waybill.api.LoadException with {@link ErrorCode#TARGET_LOCKED} if a running load
   *     has claimed it
   */
  KeptParts claim(TableName table);

  /**
   * Drops what is kept for these tables, at the latest when the transaction commits. Leaves what a
   * running load has claimed. Every load without {@code --resume} calls this, so it must be quick.
   */
  void discardParts(OldTransaction transaction, List<TableName> tables);
}
