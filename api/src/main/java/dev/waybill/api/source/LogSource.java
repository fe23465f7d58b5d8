package dev.waybill.api.source;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A source that has read its log up to its view, so that logged rows and rows that are read from
 * tables are of one moment. If it is closed without {@link #keep}, a first run leaves nothing.
 */
public interface LogSource extends Source {
  /** Of the log, an amount that is worth a commit in which only the positions move. */
  long WORTH_A_COMMIT = 16 << 20;

  /**
   * How the log stands.
   *
   * @param position in the database's own notation
   * @param oldestChange when the first of the changes was committed, by this machine's clock
   * @param heldBytes how much log the database keeps for this sync; null if it keeps none for it
   */
  record Status(String position, @Nullable Instant oldestChange, @Nullable Long heldBytes) {}

  /** Whether no table has a stored position. */
  boolean isNew();

  LoggedChanges changes(SourceName table);

  Status status();

  /** Whether the positions should be stored even though no table has changed. */
  boolean wantsCommit();

  /** Called before the commit: makes lasting what the positions depend on. */
  default void keep() {}

  /** Called if that commit is known to have failed. Never throws. */
  default void abandon() {}

  /**
   * Called after the commit: lets the database free its log up to the positions. Never throws, as
   * the next run makes up for it.
   */
  default void acknowledge() {}
}
