package dev.waybill.files.write.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** Counts the rows of Arrow IPC by its batches' headers. Arrow's readers would load each body. */
final class IpcRows {
  private static final ByteBuffer FILE_MARK = ByteBuffer.wrap("ARROW1".getBytes(UTF_8));

  /** Before a message's header stand a mark and the header's length. */
  private static final int PREFIX_BYTES = 8;

  /** A header lists buffers, and a footer batches. More than this is no such list. */
  private static final int LONGEST_HEADER = 32 << 20;

  private final FileChannel in;

  private IpcRows(FileChannel in) {
    this.in = in;
  }

  static long count(Path file) throws IOException {
    try (FileChannel in = FileChannel.open(file)) {
      IpcRows rows = new IpcRows(in);
      return rows.read(0, FILE_MARK.capacity()).equals(FILE_MARK) ? rows.ofFile() : rows.ofStream();
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new IOException("it is no whole Arrow IPC", e);
    }
  }

  private long ofFile() throws IOException {
    long end = in.size() - FILE_MARK.capacity() - Integer.BYTES;
    int length = read(end, Integer.BYTES).getInt();
    Footer footer = Footer.getRootAsFooter(read(end - length, length));
    long rows = 0;
    for (int i = 0; i < footer.recordBatchesLength(); i++) {
      rows += rowsOf(Message.getRootAsMessage(headerAt(footer.recordBatches(i).offset())));
    }
    return rows;
  }

  private long ofStream() throws IOException {
    long rows = 0;
    long position = 0;
    // The end mark is a header of no bytes.
    for (ByteBuffer header = headerAt(0); header.hasRemaining(); header = headerAt(position)) {
      Message message = Message.getRootAsMessage(header);
      rows += rowsOf(message);
      position += PREFIX_BYTES + header.capacity() + Math.max(0, message.bodyLength());
    }
    return rows;
  }

  private static long rowsOf(Message message) {
    return message.headerType() == MessageHeader.RecordBatch
            && message.header(new RecordBatch()) instanceof RecordBatch batch
        ? batch.length()
        : 0;
  }

  private ByteBuffer headerAt(long position) throws IOException {
    ByteBuffer prefix = read(position, PREFIX_BYTES);
    if (prefix.getInt() != MessageSerializer.IPC_CONTINUATION_TOKEN) {
      throw new IOException("it has no message at byte " + position);
    }
    return read(position + PREFIX_BYTES, prefix.getInt());
  }

  private ByteBuffer read(long position, int length) throws IOException {
    if (length > LONGEST_HEADER) {
      throw new IOException("it has no header at byte " + position);
    }
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      if (in.read(bytes, position + bytes.position()) < 0) {
        throw new EOFException("it is cut short");
      }
    }
    return bytes.flip();
  }
}
