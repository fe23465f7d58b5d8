package dev.waybill.files.source.unpack;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.waybill.api.type.UniqueNames;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** How one file's content is compressed. */
enum Packing {
  NONE,
  GZIP,
  ZSTD;

  private static final int BUFFER_BYTES = 1 << 16;

  /** Each library is behind a class of its own, so that it loads only when it is used. */
  InputStream unpack(InputStream stored) throws IOException {
    return switch (this) {
      case NONE -> stored;
      case GZIP -> Gzip.open(stored);
      case ZSTD -> Zstd.open(stored);
    };
  }

  /**
   * @param start the first stored bytes, a character each
   */
  static Packing of(String start, String name) {
    // Half of the mark is enough where the name agrees: that is a damaged file, not text.
    boolean saysGzip = UniqueNames.fold(name).endsWith(".gz");
    if (start.startsWith("\037\213")
        || (saysGzip && (start.startsWith("\037") || start.startsWith("\213", 1)))) {
      return GZIP;
    }
    // The second is a skippable frame, with which parallel compressors begin.
    return start.startsWith("(\265/\375") || start.startsWith("*M\030", 1) ? ZSTD : NONE;
  }

  private static final class Gzip {
    static InputStream open(InputStream stored) throws IOException {
      // The JDK's reader takes a damaged or cut header of a later member for the end.
      return GzipCompressorInputStream.builder()
          .setInputStream(new BufferedInputStream(stored, BUFFER_BYTES))
          .setDecompressConcatenated(true)
          .get();
    }
  }

  private static final class Zstd {
    static InputStream open(InputStream stored) throws IOException {
      return new ZstdInputStreamNoFinalizer(stored);
    }
  }
}
