package dev.waybill.files.write.arrow;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.write.BatchFormat;
import dev.waybill.sql.PackedUuids;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes each batch as a record batch, from the batch's own buffers. Only UUIDs are copied. */
final class IpcWriter implements BatchFormat.Writer {
  private static final Map<String, String> JSON =
      Map.of("ARROW:extension:name", "arrow.json", "ARROW:extension:metadata", "");

  private static final int ZSTD_LEVEL = 1;

  private final List<Column> columns;
  private final BufferAllocator allocator;
  private final FileChannel out;
  private final VectorSchemaRoot root;
  private final ArrowWriter writer;
  private long rows;

  IpcWriter(
      Path file,
      List<Column> columns,
      IpcFormat.Framing framing,
      boolean compressed,
      BufferAllocator allocator)
      throws IOException {
    this.columns = columns;
    this.allocator = allocator;
    List<Field> fields =
        columns.stream()
            .map(column -> extended(BatchLayout.field(column.name(), column.type()), column.type()))
            .toList();
    out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    root = VectorSchemaRoot.create(new Schema(fields), allocator);
    CompressionCodec.Factory codecs =
        compressed ? CommonsCompressionFactory.INSTANCE : NoCompressionCodec.Factory.INSTANCE;
    CodecType codec = compressed ? CodecType.ZSTD : CodecType.NO_COMPRESSION;
    Optional<Integer> level = compressed ? Optional.of(ZSTD_LEVEL) : Optional.empty();
    writer =
        framing == IpcFormat.Framing.FILE
            ? new ArrowFileWriter(root, null, out, null, IpcOption.DEFAULT, codecs, codec, level)
            : new ArrowStreamWriter(root, null, out, IpcOption.DEFAULT, codecs, codec, level);
  }

  /** A field of the batch layout, with Arrow's canonical extensions for UUID and JSON. */
  private static Field extended(Field field, DataType type) {
    if (type.kind() == TypeKind.UUID) {
      Field packed = PackedUuids.field(field.getName());
      return new Field(
          field.getName(),
          new FieldType(field.isNullable(), packed.getType(), null, packed.getMetadata()),
          null);
    }
    if (type.kind() == TypeKind.JSON) {
      return new Field(
          field.getName(), new FieldType(field.isNullable(), field.getType(), null, JSON), null);
    }
    List<DataType> types = childTypes(type);
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      children.add(extended(field.getChildren().get(i), types.get(i)));
    }
    return new Field(field.getName(), field.getFieldType(), children);
  }

  /** A map's one child is the struct of its keys and values. */
  private static List<DataType> childTypes(DataType type) {
    return type.kind() == TypeKind.MAP
        ? List.of(DataType.struct(type.members()))
        : type.members().stream().map(Column::type).toList();
  }

  @Override
  public void add(Batch batch, WriteAccount account) throws IOException {
    try (batch;
        Parts parts = new Parts()) {
      if (batch.rowCount() == 0) {
        return;
      }
      for (int i = 0; i < columns.size(); i++) {
        parts.add(batch.vectors().get(i), columns.get(i).type(), columns.get(i).name());
      }
      try (ArrowRecordBatch whole =
          new ArrowRecordBatch(batch.rowCount(), parts.nodes, parts.buffers)) {
        new VectorLoader(root).load(whole);
      }
      writer.writeBatch();
      root.clear();
      rows += batch.rowCount();
    }
  }

  /** The buffers of vectors and of their children, in the order of a record batch. */
  private final class Parts implements AutoCloseable {
    final List<ArrowFieldNode> nodes = new ArrayList<>();
    final List<ArrowBuf> buffers = new ArrayList<>();
    private final Closer copies = new Closer();

    void add(FieldVector given, DataType type, String column) {
      int count = given.getValueCount();
      int nulls = given.getNullCount();
      FieldVector vector =
          type.kind() == TypeKind.UUID
              ? copies.add(PackedUuids.of(given, count, allocator))
              : given;
      if (nulls > 0 && vector instanceof BaseFixedWidthVector fixed) {
        clearNulls(fixed);
      }
      if (type.kind() == TypeKind.TIME) {
        refuseEndOfDay(vector, type, column);
      }
      nodes.add(new ArrowFieldNode(count, nulls));
      buffers.addAll(vector.getFieldBuffers());
      List<DataType> types = childTypes(type);
      for (int i = 0; i < types.size(); i++) {
        add(vector.getChildrenFromFields().get(i), types.get(i), column);
      }
    }

    @Override
    public void close() {
      copies.close();
    }
  }

  /** A NULL's slot holds whatever was in memory, which may be a value that the load leaves out. */
  private static void clearNulls(BaseFixedWidthVector vector) {
    int width = vector.getTypeWidth();
    for (int row = 0; row < vector.getValueCount(); row++) {
      if (!vector.isNull(row)) {
        continue;
      }
      if (vector instanceof BitVector) {
        BitVectorHelper.unsetBit(vector.getDataBuffer(), row);
      } else {
        vector.getDataBuffer().setZero((long) row * width, width);
      }
    }
  }

  /** Arrow's times end before 24:00, and its readers would show that as midnight. */
  private static void refuseEndOfDay(FieldVector times, DataType type, String column) {
    long end = type.inNanoseconds() ? TimeUnit.DAYS.toNanos(1) : TimeUnit.DAYS.toMicros(1);
    for (int row = 0; row < times.getValueCount(); row++) {
      if (times.getDataBuffer().getLong((long) Long.BYTES * row) >= end) {
        throw new LoadException(
            ErrorCode.VALUE_REFUSED,
            "column %s holds the time 24:00:00, which Arrow does not allow; keep it as text with --type %s"
                .formatted(Texts.quote(column), Texts.quote(column + "=VARCHAR")));
      }
    }
  }

  @Override
  public long finish() throws IOException {
    writer.end();
    return rows;
  }

  /** Not through Arrow's writer, whose {@code close} would give a failed file its end mark. */
  @Override
  public void close() throws IOException {
    root.close();
    out.close();
  }
}
