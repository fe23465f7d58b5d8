package dev.waybill.files.source.unpack;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.waybill.api.LoadContext;
import dev.waybill.api.type.UniqueNames;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;

/** How one file's content is compressed. */
enum Packing {
  NONE,
  GZIP,
  ZSTD,
  BZIP2,
  XZ;

  private static final int BUFFER_BYTES = 1 << 16;

  /** Each library is behind a class of its own, so that it loads only when it is used. */
  InputStream unpack(InputStream stored, String name, LoadContext context) throws IOException {
    return switch (this) {
      case NONE -> stored;
      case GZIP -> Gzip.open(stored);
      case ZSTD -> Zstd.open(stored);
      case BZIP2 -> Bzip2.open(stored);
      case XZ -> Xz.open(new BufferedInputStream(stored, BUFFER_BYTES), name, context);
    };
  }

  /**
   * @param start the first stored bytes, a character each
   */
  static Packing of(String start, String name) {
    // Half of the mark is enough where the name agrees: that is a damaged file, not text.
    String folded = UniqueNames.fold(name);
    boolean saysGzip = folded.endsWith(".gz");
    if (start.startsWith("\037\213")
        || (saysGzip && (start.startsWith("\037") || start.startsWith("\213", 1)))) {
      return GZIP;
    }
    // Text may start with "BZh", so the mark of a block or of the end must follow.
    if (start.startsWith("BZh")
        && (start.startsWith("1AY&SY", 4)
            || start.startsWith("\027rE8P\220", 4)
            || folded.endsWith(".bz2"))) {
      return BZIP2;
    }
    if (start.startsWith("\3757zXZ\0") || (folded.endsWith(".xz") && start.startsWith("\3757z"))) {
      return XZ;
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

  private static final class Bzip2 {
    static InputStream open(InputStream stored) throws IOException {
      // It reads a byte at a time, and the JDK's buffer would take a lock for each.
      return new BZip2CompressorInputStream(
          new UnsynchronizedBufferedInputStream.Builder()
              .setInputStream(stored)
              .setBufferSize(BUFFER_BYTES)
              .get(),
          true);
    }
  }

  private static final class Zstd {
    static InputStream open(InputStream stored) throws IOException {
      return new ZstdInputStreamNoFinalizer(stored);
    }
  }
}
