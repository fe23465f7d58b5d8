package dev.waybill.files.format.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageChannelReader;
import org.apache.arrow.vector.ipc.message.MessageResult;
import org.jspecify.annotations.Nullable;

/** Reads the record batches of one Arrow stream or file, as they are. */
final class IpcReader implements RecordBatches {
  private static final byte[] FILE_MARK = "ARROW1".getBytes(UTF_8);
  private static final int END_MARK_BYTES = 8;

  private final InputFile file;
  private final BufferAllocator allocator;
  private final ArrowReader reader;

  IpcReader(InputFile file, LoadContext context) {
    this.file = file;
    // A record batch is read whole, however large its writer made it.
    allocator = context.allocator().newChildAllocator("record batch", 0, context.memory() / 2);
    try {
      reader =
          isFileFormat(file)
              ? new WholeFile(FileChannel.open(file.local()), allocator)
              : new ArrowStreamReader(
                  new WholeStream(file.open(bytes -> {}), allocator), allocator, Lz4Codec.CODECS);
    } catch (IOException e) {
      allocator.close();
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED, "cannot read " + Texts.printable(file.name()), e);
    }
  }

  private static boolean isFileFormat(InputFile file) throws IOException {
    try (InputStream content = file.open(bytes -> {})) {
      return Arrays.equals(content.readNBytes(FILE_MARK.length), FILE_MARK);
    }
  }

  @Override
  public <T> T attempt(Step<T> step) {
    try {
      return step.run(reader);
    } catch (LoadException e) {
      throw e;
    } catch (OutOfMemoryException e) {
      throw new LoadException(
          ErrorCode.OUT_OF_MEMORY,
          "%s has a record batch larger than half of --memory; raise --memory, or write smaller batches"
              .formatted(Texts.printable(file.name())),
          e);
    } catch (IOException | RuntimeException e) {
      // The library refuses these with the schema, before it tells which column has them.
      if (String.valueOf(e.getMessage()).contains("only supports 128-bit and 256-bit decimal")) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            Texts.printable(file.name())
                + ": decimals of 32 or 64 bits cannot be read from Arrow; cast them to decimal128, or write Parquet",
            e);
      }
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          Texts.printable(
              "%s cannot be read as Arrow IPC (%s); check that the program that wrote it finished"
                  .formatted(
                      file.name(),
                      Texts.shorten(requireNonNullElse(e.getMessage(), "damaged"), 200))),
          e);
    }
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      // The file was only read, so nothing is lost.
    }
    // The library does not free a batch that it failed to decode.
    if (allocator.getAllocatedMemory() == 0) {
      allocator.close();
    }
  }

  /** The library ignores the byte order that a schema states. */
  private void requireLittleEndian(Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          Texts.printable(file.name())
              + " is big-endian Arrow, which cannot be read; write it as Parquet, or read and write it with pyarrow on this machine");
    }
  }

  private final class WholeFile extends ArrowFileReader {
    private final FileChannel content;

    WholeFile(FileChannel content, BufferAllocator allocator) {
      super(content, allocator, Lz4Codec.CODECS);
      this.content = content;
    }

    @Override
    protected org.apache.arrow.vector.types.pojo.Schema readSchema() throws IOException {
      // This also checks the footer's length.
      org.apache.arrow.vector.types.pojo.Schema schema = super.readSchema();
      long end = content.size() - FILE_MARK.length - Integer.BYTES;
      int length = read(end, Integer.BYTES).getInt();
      requireLittleEndian(Footer.getRootAsFooter(read(end - length, length)).schema());
      return schema;
    }

    private ByteBuffer read(long offset, int length) throws IOException {
      byte[] bytes = Channels.newInputStream(content.position(offset)).readNBytes(length);
      return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  /** The library takes the end of the bytes for the end of the stream, and the reverse. */
  private final class WholeStream extends MessageChannelReader {
    private final InputStream content;

    WholeStream(InputStream content, BufferAllocator allocator) {
      super(new ReadChannel(Channels.newChannel(content)), allocator);
      this.content = content;
    }

    @Override
    public @Nullable MessageResult readNext() throws IOException {
      long start = bytesRead();
      MessageResult message = super.readNext();
      if (message == null && bytesRead() - start != END_MARK_BYTES) {
        throw new EOFException("it is cut short before its end mark");
      }
      if (message == null && content.read() >= 0) {
        throw new IOException("more follows its end mark, as when streams are joined");
      }
      if (message != null && message.getMessage().headerType() == MessageHeader.Schema) {
        requireLittleEndian((Schema) message.getMessage().header(new Schema()));
      }
      return message;
    }
  }
}
