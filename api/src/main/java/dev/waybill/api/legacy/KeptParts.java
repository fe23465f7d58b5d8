package dev.waybill.api.legacy;

import dev.waybill.api.target.TablePlan;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The finished parts of one table's load. The heading and the notes are the engine's texts, and
 * carry the version of their format. A plan that is passed has the columns of the one that started
 * the parts, perhaps in another process.
 */
public interface KeptParts {
  /** What {@link #start} stored; null if nothing is kept. */
  @Nullable String heading();

  /** The numbers of the parts that are kept now. */
  Set<Integer> finished();

  /** What was kept with a finished part. */
  String note(int part);

  /** Drops what is kept, and makes room for the parts of this plan. */
  void start(TablePlan plan, String heading);

  /** How many parts, of all the load's tables, may be open at once. */
  default int maxOpen() {
    return 1;
  }

  /** Starts a part, whose number is not negative. It takes rows as a {@link BatchStage} does. */
  Part open(TablePlan plan, int part);

  /** All finished parts as one stage, in a transaction that began after the last was kept. */
  KeptStage stage(OldTransaction transaction, TablePlan plan);

  /** The stage of one part. It is sealed and counted, but never examined on its own. */
  interface Part extends OldStage, AutoCloseable {
    /** Stores the sealed rows and the note, both or neither, and never twice for one number. */
    void keep(String note);

    @Override
    default boolean holds(String condition) {
      throw new UnsupportedOperationException("checks are for all parts together");
    }

    /** Discards the rows unless they were kept. Never throws. */
    @Override
    void close();
  }
}
