package dev.waybill.api.target;

import dev.waybill.api.Place;
import dev.waybill.api.source.Scan;
import java.util.OptionalLong;

/**
 * A scan of {@link Target#openRemote}. Its rows never come to this machine, so it applies every
 * guard itself.
 */
public interface RemoteScan extends Scan {
  /** The query that the target runs, in its own SQL. */
  String query();

  /** Where the rows come from, for messages. */
  Place place();

  /** The number of rows, if the files state it. */
  OptionalLong rowCount();
}
