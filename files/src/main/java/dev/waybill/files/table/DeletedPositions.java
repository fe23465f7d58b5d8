package dev.waybill.files.table;

import dev.waybill.sql.DuckDb;
import java.io.Serializable;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** Says where to find which rows of one file are deleted. Implementations are plain records. */
public interface DeletedPositions extends Serializable {
  /** How many there are, if that is known for sure without reading them. */
  OptionalLong count();

  /**
   * Reports each deleted row, counted from 0, in any order. It is called when the file's turn has
   * come, from any thread, and perhaps again.
   *
   * @param duckDb a connection for this call alone
   */
  void read(TableStore store, DuckDb duckDb, LongConsumer deleted);
}
