package dev.waybill.api.source;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;

/** Reads the splits of a {@link BatchScan} as rows in a {@link RowEncoding}. */
public interface EncodedScan {
  BatchReader read(Split split, ReadAccount account);

  /** The values of one of those rows, as an ordinary batch, to name a row that a target refuses. */
  Batch decode(Batch encoded, int row);
}
