package dev.waybill.files.format.excel;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.batch.Utf8Builder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table of strings that cells refer to by number. It is read only as far as it is asked for,
 * and what does not fit a share of the memory goes to scratch space. Excel lists strings by first
 * use, so the frequent ones are those in memory.
 */
final class SharedStrings implements AutoCloseable {
  private static final int MEMORY_SHARE = 32;
  private static final int BYTES_PER_STRING = 32;

  private final LoadContext context;
  private final List<byte[]> inMemory = new ArrayList<>();
  private final Utf8Builder latest = new Utf8Builder(256);
  private @Nullable Xml unread;
  private long room;
  private int count;
  private @Nullable Spill texts;
  private @Nullable Spill offsets;

  /**
   * @param xml null if the workbook has no such table
   */
  SharedStrings(@Nullable Xml xml, LoadContext context) {
    this.unread = xml;
    this.context = context;
    this.room = context.memory() / MEMORY_SHARE;
  }

  /** Returns UTF-8, or null if the table has no such entry. */
  byte @Nullable [] get(int index) {
    try {
      while (index >= count && unread != null) {
        if (!unread.nextElement()) {
          unread.close();
          unread = null;
        } else if (unread.is("si")) {
          latest.cut(0);
          unread.readRichText(latest);
          add(Arrays.copyOf(latest.bytes(), latest.length()));
        }
      }
      if (index < 0 || index >= count) {
        return null;
      }
      if (index < inMemory.size() || texts == null || offsets == null) {
        return inMemory.get(index);
      }
      ByteBuffer bounds =
          offsets.read((long) (index - inMemory.size()) * Long.BYTES, 2 * Long.BYTES);
      long start = bounds.getLong();
      byte[] text = new byte[(int) (bounds.getLong() - start)];
      texts.read(start, text.length).get(text);
      return text;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void add(byte[] text) throws IOException {
    count++;
    room -= BYTES_PER_STRING + (long) text.length;
    if (room > 0) {
      inMemory.add(text);
      return;
    }
    if (texts == null || offsets == null) {
      texts = new Spill(context);
      offsets = new Spill(context);
      offsets.append(ByteBuffer.allocate(Long.BYTES));
    }
    texts.append(ByteBuffer.wrap(text));
    offsets.append(ByteBuffer.allocate(Long.BYTES).putLong(texts.size()));
  }

  private static LoadException failure(IOException e) {
    return LoadException.ofFile(
        ErrorCode.SOURCE_FAILED, "cannot keep a workbook's strings in the temporary folder", e);
  }

  @Override
  public void close() {
    try (Xml xml = unread;
        Spill first = texts;
        Spill second = offsets) {
      inMemory.clear();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** A scratch file whose newest bytes, which are asked for first, are still in memory. */
  private static final class Spill implements AutoCloseable {
    private static final int TAIL_BYTES = 64 << 10;

    private final FileChannel file;
    private ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES);
    private long written;
    private final ScratchBudget.Claim claim;

    Spill(LoadContext context) throws IOException {
      claim = context.budget().claim("the text of a workbook", "save it as CSV");
      file =
          FileChannel.open(
              Files.createTempFile(context.scratch().get(), "strings", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }

    long size() {
      return written + tail.position();
    }

    void append(ByteBuffer bytes) throws IOException {
      if (bytes.capacity() > tail.remaining()) {
        flush();
        tail = ByteBuffer.allocate(Math.max(TAIL_BYTES, bytes.capacity()));
      }
      tail.put(bytes.clear());
    }

    private void flush() throws IOException {
      claim.resize(size());
      tail.flip();
      while (tail.hasRemaining()) {
        written += file.write(tail);
      }
      tail.clear();
    }

    ByteBuffer read(long start, int length) throws IOException {
      if (start >= written) {
        return tail.slice((int) (start - written), length);
      }
      if (start + length > written) {
        flush();
      }
      ByteBuffer bytes = ByteBuffer.allocate(length);
      while (bytes.hasRemaining()) {
        if (file.read(bytes, start + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
      return bytes.flip();
    }

    @Override
    public void close() throws IOException {
      file.close();
      claim.close();
    }
  }
}
