package dev.waybill.files.format.arrow;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.compression.Lz4CompressionCodec;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.commons.codec.digest.XXHash32;

/**
 * Unpacks an LZ4 frame, as pandas writes by default. Arrow's own codec takes a whole buffer through
 * the heap, and several times as long as the rest of a load.
 */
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

  private static final int FRAME_MARK = 0x184D2204;
  private static final int HAS_BLOCK_CHECKSUMS = 0x10;
  private static final int HAS_CONTENT_SIZE = 0x08;
  private static final int HAS_CONTENT_CHECKSUM = 0x04;
  private static final int SHORTEST_MATCH = 4;

  /** How far back a match may reach, also into earlier blocks. */
  private static final int WINDOW_BYTES = 1 << 16;

  @Override
  protected ArrowBuf doDecompress(BufferAllocator allocator, ArrowBuf compressed) {
    long length = readUncompressedLength(compressed);
    long start = CompressionUtil.SIZE_OF_UNCOMPRESSED_LENGTH;
    ByteBuffer frame =
        compressed.nioBuffer(start, Math.toIntExact(compressed.writerIndex() - start));
    ArrowBuf result = allocator.buffer(length);
    try {
      unpackFrame(frame.order(ByteOrder.LITTLE_ENDIAN), result, length);
      return result;
    } catch (RuntimeException e) {
      result.close();
      throw new IllegalArgumentException("an LZ4 buffer is damaged", e);
    }
  }

  private static void unpackFrame(ByteBuffer frame, ArrowBuf result, long length) {
    require(frame.getInt() == FRAME_MARK);
    int flags = frame.get();
    int largestBlock = 1 << (8 + 2 * ((frame.get() >> 4) & 7));
    // The last byte is the header's checksum.
    frame.position(frame.position() + ((flags & HAS_CONTENT_SIZE) == 0 ? 0 : Long.BYTES) + 1);
    byte[] window = new byte[(int) Math.min(length, WINDOW_BYTES + largestBlock)];
    XXHash32 content = new XXHash32();
    int kept = 0;
    for (int header = frame.getInt(); header != 0; header = frame.getInt()) {
      int size = header & Integer.MAX_VALUE;
      require(size <= largestBlock);
      byte[] block = new byte[size];
      frame.get(block);
      if ((flags & HAS_BLOCK_CHECKSUMS) != 0) {
        XXHash32 checksum = new XXHash32();
        checksum.update(block, 0, size);
        require(frame.getInt() == (int) checksum.getValue());
      }
      int end = kept + size;
      if (header < 0) {
        System.arraycopy(block, 0, window, kept, size);
      } else {
        end = unpackBlock(ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN), window, kept);
      }
      result.writeBytes(window, kept, end - kept);
      if ((flags & HAS_CONTENT_CHECKSUM) != 0) {
        content.update(window, kept, end - kept);
      }
      kept = Math.min(end, WINDOW_BYTES);
      System.arraycopy(window, end - kept, window, 0, kept);
    }
    require((flags & HAS_CONTENT_CHECKSUM) == 0 || frame.getInt() == (int) content.getValue());
    require(result.writerIndex() == length);
  }

  /**
   * A block is literal bytes and copies of earlier ones, in turn. Returns where its content ends.
   */
  private static int unpackBlock(ByteBuffer block, byte[] window, int start) {
    int end = start;
    while (true) {
      int token = block.get();
      int literals = length((token >> 4) & 15, block);
      block.get(window, end, literals);
      end += literals;
      if (!block.hasRemaining()) {
        return end;
      }
      int from = end - block.getChar();
      require(from < end);
      // A copy may overlap itself, and then repeats.
      int stop = end + length(token & 15, block) + SHORTEST_MATCH;
      while (end < stop) {
        int count = Math.min(stop - end, end - from);
        System.arraycopy(window, from, window, end, count);
        end += count;
      }
    }
  }

  /**
   * The greatest value of a length's four bits, or of a byte after them, means that more follow.
   */
  private static int length(int bits, ByteBuffer block) {
    int length = bits;
    for (boolean more = bits == 15; more; ) {
      int next = Byte.toUnsignedInt(block.get());
      length += next;
      more = next == 255;
    }
    return length;
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new IllegalArgumentException();
    }
  }
}
