package dev.waybill.api.source;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import java.time.Instant;
import java.util.List;
import java.util.Set;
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

  /** The tables as they are at the end of what was read of the log. */
  Source view();

  @Override
  default List<SourceTable> tables() {
    return view().tables();
  }

  @Override
  default List<TableName> unreadViews() {
    return view().unreadViews();
  }

  @Override
  default Set<SourceName> selectedViews() {
    return view().selectedViews();
  }

  @Override
  default DatabaseSchema schema(@Nullable String targetSystem) {
    return view().schema(targetSystem);
  }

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
