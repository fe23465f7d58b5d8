package dev.waybill.api.legacy;

import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.RemoteScan;

/** A target that can read files from a store by itself: {@code --remote}. */
public interface RemoteReader extends OldTarget {

  /** Opens the request's files, whose tables plan {@link RemoteScan}s. */
  Source openRemote(SourceRequest request);
}
