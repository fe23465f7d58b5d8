package dev.waybill.files.format.avro;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.XZInputStream;

/** The ways in which a file's blocks may be packed, by their names in its header. */
enum Codec {
  NULL,
  DEFLATE,
  SNAPPY,
  ZSTANDARD,
  BZIP2,
  XZ;

  private static final int BUFFER_BYTES = 8 << 10;

  /** Enough for the strongest preset. */
  private static final int XZ_KILOBYTES = 66 << 10;

  /** Three bytes of Snappy stand for at most 64. */
  private static final int SNAPPY_RATIO = 22;

  static Codec named(String name, String file) {
    for (Codec codec : values()) {
      if (UniqueNames.fold(codec.name()).equals(name)) {
        return codec;
      }
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_TYPE,
        "%s is packed with %s, which is no codec of Avro's; write it with deflate, snappy or zstandard"
            .formatted(Texts.printable(file), Texts.quote(name)));
  }

  /**
   * A block's content. All but Snappy unpack it as it is read.
   *
   * @param holding hears how many bytes are about to be held at once, and may refuse them
   */
  InputStream unpack(Container.Block block, LongConsumer holding) throws IOException {
    InputStream packed = block.packed();
    return switch (this) {
      case NULL -> packed;
      case DEFLATE ->
          new InflaterInputStream(packed, new Inflater(true), BUFFER_BYTES) {
            @Override
            public void close() {
              inf.end();
            }
          };
      case SNAPPY -> unpackSnappy(block, holding);
      case ZSTANDARD -> new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE);
      case BZIP2 -> new BZip2CompressorInputStream(packed, true);
      case XZ -> new XZInputStream(packed, XZ_KILOBYTES, BasicArrayCache.getInstance());
    };
  }

  /** The packed bytes are followed by a checksum of the content. */
  private static InputStream unpackSnappy(Container.Block block, LongConsumer holding)
      throws IOException {
    holding.accept(block.size());
    byte[] packed = block.packed().readNBytes((int) block.size());
    int end = packed.length - Integer.BYTES;
    if (packed.length < block.size() || end <= 0) {
      throw new EOFException();
    }
    int length = SnappyDecompressor.getUncompressedLength(packed, 0);
    if (length < 0 || length > (long) end * SNAPPY_RATIO) {
      throw new IOException("a block has an impossible size");
    }
    holding.accept(length);
    byte[] content = new byte[length];
    new SnappyDecompressor().decompress(packed, 0, end, content, 0, length);
    CRC32 checksum = new CRC32();
    checksum.update(content);
    if ((int) checksum.getValue() != ByteBuffer.wrap(packed).getInt(end)) {
      throw new IOException("a block fails its checksum");
    }
    return new ByteArrayInputStream(content);
  }
}
