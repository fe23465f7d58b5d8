package dev.waybill.api.source;

import dev.waybill.api.LoadContext;
import java.io.Serializable;

/**
 * A part of a table that another process can read, under the decisions that were made for all of
 * it. It is plain data, and may hold secrets. Several threads may open it at once.
 */
public interface TaskSplit extends Serializable {

  /** Its share of {@link Scan#weight}. */
  long weight();

  /** A scan of its rows, with the columns and origins of the whole. */
  Scan open(LoadContext context);
}
