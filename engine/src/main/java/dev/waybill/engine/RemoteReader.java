package dev.waybill.engine;

import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.Target;

/** A target that can read files from a store by itself: {@code --remote}. */
public interface RemoteReader extends Target {
  /** A scan whose rows never come to this machine, so that it applies every guard itself. */
  interface RemoteScan extends Scan {
    /** Fills a stage of the target that planned this scan. Returns the number of rows read. */
    long copyTo(Stage stage);
  }

  /** Opens the request's files, whose tables plan {@link RemoteScan}s. */
  Source openRemote(LoadRequest request);
}
