package dev.waybill.api.source;

import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scan whose rows arrive as Arrow batches, split by split. */
public interface BatchScan extends Scan {
  /** Each row of the table is in exactly one. */
  List<Split> splits();

  /**
   * How many splits may be read at once, each by its own thread. With 1 they are read in order, and
   * the rows keep theirs.
   */
  default int maxReaders() {
    return 1;
  }

  @Override
  default long weight() {
    return splits().stream().mapToLong(Split::weight).sum();
  }

  BatchReader read(Split split, ReadAccount account);

  /** The same rows in an encoding that a writer takes, or null if the scan has to decode them. */
  default @Nullable EncodedScan encoded(RowEncoding encoding) {
    return null;
  }
}
