package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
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

  /** Refuses the options of such a target with any other. */
  static void requireIfAsked(LoadRequest request, Target target) {
    if ((request.has(LoadRequest.Flag.REMOTE) || request.has(LoadRequest.Flag.SEND_CREDENTIALS))
        && !(target instanceof RemoteReader)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--remote and --send-credentials are for MotherDuck as the target; leave them out, or load --to md:DATABASE");
    }
  }

  /** Opens the request's files, whose tables plan {@link RemoteScan}s. */
  Source openRemote(LoadRequest request);
}
