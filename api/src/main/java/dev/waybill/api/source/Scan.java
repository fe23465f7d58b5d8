package dev.waybill.api.source;

import dev.waybill.api.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan for reading one table. Connectors implement {@link BatchScan}. */
public interface Scan {
  /** The columns. Their names are not empty, and differ in more than letter case. */
  List<Column> columns();

  /** How the source was understood, a sentence each: format, dialect, date order. */
  default List<String> decisions() {
    return List.of();
  }

  /** What the user may want to act on, a sentence each: renames, columns left as text. */
  default List<String> notices() {
    return List.of();
  }

  /** Whether the request's select list and condition are already applied. */
  default boolean isFiltered() {
    return false;
  }

  /** The table's share of a load's work, in any unit that the source keeps to; 0 if unknown. */
  default long weight() {
    return 0;
  }

  default List<String> primaryKey() {
    return List.of();
  }

  /**
   * Whether no two rows, as they are read without a select list, can have the same {@link
   * #primaryKey}. Many systems only declare a key.
   */
  default boolean enforcesKey() {
    return false;
  }

  default @Nullable String comment() {
    return null;
  }

  /** What the origin of each row means; null if rows have none. */
  default @Nullable Origins origins() {
    return null;
  }

  /** The names of the files that it reads, which the load must not write to. */
  default List<String> fileNames() {
    Origins origins = origins();
    return origins == null ? List.of() : origins.files();
  }

  /** The headers that may be rows, which a load that ignores their names would lose unseen. */
  default List<AssumedHeader> assumedHeaders() {
    return List.of();
  }

  /** Whether rows come with their raw text when the load keeps it. */
  default boolean hasRawText() {
    return false;
  }

  /** How the raw text of the rows that a reader rejects is laid out, by the index of their file. */
  default RawLayout rawLayout(int file) {
    return RawLayout.JSON;
  }

  /** Cuts the rows into splits for a cluster that can read so many at once. */
  default TaskSplits splitForTasks(int readers) {
    return TaskSplits.impossible("only the process that opened the source can read it");
  }
}
