package dev.waybill.files.format.arrow;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import java.io.IOException;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.apache.arrow.vector.util.VectorBatchAppender;

/** Reads the record batches of one Arrow stream or file, as they are. */
final class IpcReader implements RecordBatches {
  private final InputFile file;
  private final BufferAllocator allocator;
  private final ArrowReader reader;

  IpcReader(InputFile file, LoadContext context) {
    this.file = file;
    // A record batch is read whole, however large its writer made it.
    allocator = context.allocator().newChildAllocator("record batch", 0, context.memory() / 2);
    try {
      reader = new Reader(Messages.of(file), file.name(), allocator);
    } catch (IOException e) {
      allocator.close();
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED, "cannot read " + Texts.printable(file.name()), e);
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
    } catch (IOException | RuntimeException | AssertionError e) {
      // The library checks some offsets only by assertions.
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

  /** Loads messages into the library's vectors. */
  private static final class Reader extends ArrowReader {
    private final Messages messages;
    private final String file;

    Reader(Messages messages, String file, BufferAllocator allocator) {
      super(allocator, Lz4Codec.CODECS);
      this.messages = messages;
      this.file = file;
    }

    @Override
    protected Schema readSchema() throws IOException {
      return IpcSchema.of(messages.schema(), file);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      prepareLoadNextBatch();
      Message header = messages.nextHeader();
      while (header != null && header.headerType() == MessageHeader.DictionaryBatch) {
        loadDictionary(
            MessageSerializer.deserializeDictionaryBatch(
                header, messages.readBody(header, allocator)));
        header = messages.nextHeader();
      }
      if (header == null) {
        return false;
      }
      if (header.headerType() != MessageHeader.RecordBatch) {
        throw new IOException("a message is neither a dictionary nor a record batch");
      }
      // The library would fill short columns up with NULLs.
      RecordBatch batch = (RecordBatch) header.header(new RecordBatch());
      if (batch.length() < 0 || batch.length() != batch.nodes(0).length()) {
        throw new IOException("a record batch has other rows than it counts");
      }
      loadRecordBatch(
          MessageSerializer.deserializeRecordBatch(batch, messages.readBody(header, allocator)));
      return true;
    }

    /** The library adds to a dictionary by copying memory from wherever its offsets point. */
    @Override
    protected void loadDictionary(ArrowDictionaryBatch batch) {
      if (!batch.isDelta()) {
        super.loadDictionary(batch);
        return;
      }
      FieldVector known = lookup(batch.getDictionaryId()).getVector();
      try (batch;
          FieldVector added = known.getField().createVector(allocator)) {
        new VectorLoader(VectorSchemaRoot.of(added), Lz4Codec.CODECS).load(batch.getDictionary());
        append(known, added);
      }
    }

    private static void append(FieldVector known, FieldVector added) {
      if (known instanceof VariableWidthFieldVector) {
        // Validating these would refuse the file for bad text, and not just the rows that have it.
        int count = known.getValueCount();
        for (int i = 0; i < added.getValueCount(); i++) {
          known.copyFromSafe(i, count + i, added);
        }
        known.setValueCount(count + added.getValueCount());
      } else {
        ValueVectorUtility.validateFull(known);
        ValueVectorUtility.validateFull(added);
        VectorBatchAppender.batchAppend(known, added);
      }
    }

    @Override
    public long bytesRead() {
      return messages.bytesRead();
    }

    @Override
    protected void closeReadSource() throws IOException {
      messages.close();
    }
  }
}
