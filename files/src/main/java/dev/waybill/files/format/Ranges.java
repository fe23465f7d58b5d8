package dev.waybill.files.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;

/** Reads byte ranges of one version of a file, from any thread, and transfers only those. */
public interface Ranges {
  /** Exactly these bytes. The stream throws if the file has changed since it was listed. */
  InputStream open(long offset, long length) throws IOException;

  /** Those of any file. For a local one, a stream goes on beyond its length. */
  static Ranges of(InputFile file) {
    Ranges remote = file.ranges();
    return remote != null
        ? remote
        : (offset, length) ->
            Channels.newInputStream(Files.newByteChannel(file.local()).position(offset));
  }
}
