package dev.waybill.api.target;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.source.Scan;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a split, used by one thread. It takes its rows in one call: a {@link BatchWriter}
 * as Arrow batches, or the {@code SqlWriter} of the module {@code sql} as a query. All writers of a
 * stage take the same form.
 */
public interface SplitWriter extends AutoCloseable {
  /** Opens writers in another process. It is plain data. */
  interface Opener extends Serializable {
    /**
     * Starts an attempt, which may run beside others at the same split.
     *
     * @param attempt digits that no other attempt has, and that sort as the splits do
     */
    SplitWriter open(TablePlan plan, int split, String attempt, LoadContext context);
  }

  /**
   * For a writer from an {@link Opener}: as {@link StagedTable#readBack}, before it is finished.
   */
  default Scan readBack() {
    throw Ability.CLUSTER_WRITE.notDeclared();
  }

  /** For {@link Ability#REMOTE}: has the target read the rows by itself. Returns their number. */
  default long pull(RemoteScan scan) {
    throw Ability.REMOTE.notDeclared();
  }

  /** An encoding of the staged columns in which it can take rows without looking into them. */
  default @Nullable RowEncoding encoding() {
    return null;
  }

  /** As {@link BatchWriter#write}, for batches in its {@link #encoding}. */
  default long writeEncoded(BatchReader batches, WriteAccount account) {
    throw new UnsupportedOperationException("the writer names no encoding");
  }

  /**
   * Ends the split. For a claimed table it stores the rows and the note, both or neither, so that
   * they outlast the process.
   *
   * @param note the engine's account of the split; empty unless the table is claimed
   */
  Receipt finish(String note);

  /** Discards the rows of a claimed table's split unless it was finished. Never throws. */
  @Override
  default void close() {}
}
