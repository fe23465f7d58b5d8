package dev.waybill.api.target;

import dev.waybill.api.source.Scan;

/**
 * A scan of {@link Target#openRemote}. Its rows never come to this machine, so it applies every
 * guard itself.
 */
public interface RemoteScan extends Scan {
  /** Fills a writer of the target that planned this scan. Returns the number of rows read. */
  long copyTo(SplitWriter writer);
}
