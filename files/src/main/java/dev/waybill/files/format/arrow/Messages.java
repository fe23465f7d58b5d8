package dev.waybill.files.format.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.files.format.InputFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The schema, dictionaries and record batches of a stream or a file. The library's own readers take
 * the end of the bytes for the end of a stream, allocate whatever length a message claims, and miss
 * the dictionaries that a file adds to.
 */
abstract class Messages implements Closeable {
  private static final byte[] FILE_MARK = "ARROW1".getBytes(UTF_8);
  private static final int LONGEST_HEADER = 64 << 20;

  private final ReadChannel in;
  private final InputStream content;

  private Messages(ReadableByteChannel channel) {
    in = new ReadChannel(channel);
    content = Channels.newInputStream(channel);
  }

  static Messages of(InputFile file) throws IOException {
    boolean isFile;
    try (InputStream start = file.open(bytes -> {})) {
      isFile = Arrays.equals(start.readNBytes(FILE_MARK.length), FILE_MARK);
    }
    return isFile
        ? new OfFile(FileChannel.open(file.local()))
        : new OfStream(Channels.newChannel(file.open(bytes -> {})));
  }

  /** Asked for once, before any message. */
  abstract Schema schema() throws IOException;

  /** The next message's header, after which its body can be read; null at the end. */
  abstract @Nullable Message nextHeader() throws IOException;

  /** The body that follows a header. The caller owns it. */
  final ArrowBuf readBody(Message header, BufferAllocator allocator) throws IOException {
    return MessageSerializer.readMessageBody(in, header.bodyLength(), allocator);
  }

  final long bytesRead() {
    return in.bytesRead();
  }

  @Override
  public final void close() throws IOException {
    in.close();
  }

  /** Null for the end mark. Before Arrow 0.15, no token preceded a length. */
  final @Nullable Message readHeader() throws IOException {
    int length = read(Integer.BYTES).getInt();
    if (length == MessageSerializer.IPC_CONTINUATION_TOKEN) {
      length = read(Integer.BYTES).getInt();
    }
    return length == 0 ? null : Message.getRootAsMessage(read(length));
  }

  final ByteBuffer read(int length) throws IOException {
    if (length < 0 || length > LONGEST_HEADER) {
      throw new IOException("a header has an impossible length");
    }
    byte[] bytes = content.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("it is cut short before its end mark");
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static final class OfStream extends Messages {
    OfStream(ReadableByteChannel channel) {
      super(channel);
    }

    @Override
    Schema schema() throws IOException {
      Message first = readHeader();
      if (first == null || first.headerType() != MessageHeader.Schema || first.bodyLength() != 0) {
        throw new IOException("it does not start with a schema");
      }
      return (Schema) first.header(new Schema());
    }

    @Override
    @Nullable Message nextHeader() throws IOException {
      Message message = readHeader();
      if (message == null && super.content.read() >= 0) {
        throw new IOException("more follows its end mark, as when streams are joined");
      }
      return message;
    }
  }

  /** Its footer lists the messages. All dictionaries apply to all record batches. */
  private static final class OfFile extends Messages {
    private final FileChannel channel;
    private Footer footer = new Footer();
    private int next;

    OfFile(FileChannel channel) {
      super(channel);
      this.channel = channel;
    }

    @Override
    Schema schema() throws IOException {
      long end = Math.max(0, channel.size() - FILE_MARK.length - Integer.BYTES);
      channel.position(end);
      int length = read(Integer.BYTES).getInt();
      if (!read(FILE_MARK.length).equals(ByteBuffer.wrap(FILE_MARK)) || length > end) {
        throw new EOFException("it is cut short before its footer");
      }
      channel.position(end - length);
      footer = Footer.getRootAsFooter(read(length));
      if (footer.dictionariesLength() < 0 || footer.recordBatchesLength() < 0) {
        throw new IOException("its footer makes no sense");
      }
      return footer.schema();
    }

    @Override
    @Nullable Message nextHeader() throws IOException {
      int index = next++;
      int batch = index - footer.dictionariesLength();
      if (batch >= footer.recordBatchesLength()) {
        return null;
      }
      Block block = batch < 0 ? footer.dictionaries(index) : footer.recordBatches(batch);
      channel.position(block.offset());
      Message message = readHeader();
      byte listed = batch < 0 ? MessageHeader.DictionaryBatch : MessageHeader.RecordBatch;
      if (message == null || message.headerType() != listed) {
        throw new IOException("its footer does not agree with its content");
      }
      channel.position(block.offset() + block.metaDataLength());
      return message;
    }
  }
}
