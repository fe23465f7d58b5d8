package dev.waybill.engine.caller;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.batch.Batch;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A scratch file of batches with origins, each with the rejections that came with it. */
final class BatchLog implements AutoCloseable {
  /** What one reading gave; {@code rejectionBytes} of JSON come before the batch. */
  private record Entry(long start, int rejectionBytes, boolean hasBatch) {}

  private final String description;
  private final LoadContext context;
  private final ScratchBudget.Claim claim;
  private final FileChannel file;
  private final List<Entry> entries = new ArrayList<>();
  private List<Field> fields = List.of();
  private int position;

  BatchLog(String description, LoadContext context) {
    this.description = description;
    this.context = context;
    claim = context.budget().claim("the copy of " + description, "load fewer rows at a time");
    try {
      file =
          FileChannel.open(
              Files.createTempFile(context.scratch().get(), "rows-", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Adds an entry, which counts as read. The batch stays the caller's. */
  void add(@Nullable Batch batch, List<Rejection> rejections) {
    try {
      byte[] json = rejections.isEmpty() ? new byte[0] : Json.MAPPER.writeValueAsBytes(rejections);
      long start = file.size();
      claim.resize(start + json.length + (batch == null ? 0 : batch.bytes()));
      Channels.newOutputStream(file.position(start)).write(json);
      if (batch != null) {
        List<FieldVector> vectors = batch.allVectors();
        fields = vectors.stream().map(FieldVector::getField).toList();
        try (ArrowRecordBatch buffers =
            new VectorUnloader(new VectorSchemaRoot(fields, vectors, batch.rowCount()))
                .getRecordBatch()) {
          MessageSerializer.serialize(new WriteChannel(file), buffers);
        }
      }
      entries.add(new Entry(start, json.length, batch != null));
      position = entries.size();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void rewind() {
    position = 0;
  }

  boolean hasNext() {
    return position < entries.size();
  }

  @Nullable Batch next(List<Rejection> rejections) {
    Entry entry = entries.get(position++);
    try {
      file.position(entry.start());
      if (entry.rejectionBytes() > 0) {
        byte[] json = Channels.newInputStream(file).readNBytes(entry.rejectionBytes());
        rejections.addAll(List.of(Json.MAPPER.readValue(json, Rejection[].class)));
      }
      return entry.hasBatch() ? readBatch() : null;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Batch readBatch() throws IOException {
    try (ArrowRecordBatch buffers =
        MessageSerializer.deserializeRecordBatch(new ReadChannel(file), context.allocator())) {
      VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(fields), context.allocator());
      new VectorLoader(root).load(buffers);
      List<FieldVector> vectors = root.getFieldVectors();
      int origins = vectors.size() - 1;
      return new Batch(
          root.getRowCount(),
          vectors.subList(0, origins),
          (BigIntVector) vectors.get(origins),
          null);
    }
  }

  private LoadException failure(IOException cause) {
    return LoadException.ofFile(
        ErrorCode.SOURCE_FAILED,
        "cannot keep a copy of " + description + " in the scratch folder (see --temp-dir)",
        cause);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      // The scratch folder goes with the load.
    }
  }

  /** Made on first use, which most loads never come to. */
  private static final class Json {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }
}
