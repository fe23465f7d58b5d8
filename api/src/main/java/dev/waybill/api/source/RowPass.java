package dev.waybill.api.source;

import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reading of {@link CallerRows}, by one thread at a time. A later value may change a column's
 * type, so rows come in a raw form that holds any value. The engine can keep that form, and have it
 * typed again.
 */
public interface RowPass {
  /** The columns, in types that hold every row so far. */
  List<Column> columns();

  /** Whether further rows can change {@link #columns}. */
  default boolean dependsOnValues() {
    return false;
  }

  /** What the user should know of the columns as they are now. */
  List<String> notices();

  /**
   * The next raw batch, or null at the end. All have the same fields, and row numbers as origins.
   *
   * @param rejections takes the rows that are in no batch
   */
  @Nullable Batch next(List<Rejection> rejections);

  /** Takes over a raw batch, and gives its rows in the present {@link #columns}. */
  default Batch typed(Batch raw) {
    return raw;
  }

  /** Goes back to the first row, and keeps the types. Only for rows that are repeatable. */
  default void rewind() {
    throw new UnsupportedOperationException("the rows can be read only once");
  }
}
