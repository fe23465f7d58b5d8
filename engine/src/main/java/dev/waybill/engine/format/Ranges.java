package dev.waybill.engine.format;

import java.io.IOException;
import java.io.InputStream;

/** Reads parts of one version of a remote file, from any thread, and transfers only those. */
public interface Ranges {
  /** Exactly these bytes. The stream throws if the file has changed since it was listed. */
  InputStream open(long offset, long length) throws IOException;
}
