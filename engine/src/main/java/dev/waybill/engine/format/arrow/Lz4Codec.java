package dev.waybill.engine.format.arrow;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.compression.Lz4CompressionCodec;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** Arrow's own codec takes a whole buffer through the heap, several times over. This streams it. */
final class Lz4Codec extends Lz4CompressionCodec {
  static final CompressionCodec.Factory CODECS =
      new CommonsCompressionFactory() {
        @Override
        public CompressionCodec createCodec(CompressionUtil.CodecType type) {
          return type == CompressionUtil.CodecType.LZ4_FRAME
              ? new Lz4Codec()
              : super.createCodec(type);
        }
      };

  private static final int CHUNK_BYTES = 1 << 16;

  @Override
  protected ArrowBuf doDecompress(BufferAllocator allocator, ArrowBuf compressed) {
    long length = readUncompressedLength(compressed);
    ArrowBuf result = allocator.buffer(length);
    try (InputStream frames = new FramedLZ4CompressorInputStream(new Body(compressed), true)) {
      byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, length + 1)];
      for (int count = frames.read(chunk); count >= 0; count = frames.read(chunk)) {
        result.writeBytes(chunk, 0, count);
      }
      if (result.writerIndex() != length) {
        throw new EOFException("a compressed buffer is not of its stated size");
      }
      return result;
    } catch (IOException e) {
      result.close();
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static final class Body extends InputStream {
    private final ArrowBuf buffer;
    private long position = CompressionUtil.SIZE_OF_UNCOMPRESSED_LENGTH;

    Body(ArrowBuf buffer) {
      this.buffer = buffer;
    }

    @Override
    public int read() {
      return position == buffer.writerIndex() ? -1 : Byte.toUnsignedInt(buffer.getByte(position++));
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
      int count = (int) Math.min(length, buffer.writerIndex() - position);
      buffer.getBytes(position, bytes, offset, count);
      position += count;
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
