package dev.waybill.files.format.arrow;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.StoredValues.Misfit;
import dev.waybill.files.format.union.TypedFiles.Naming;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Cuts the record batches of one file into batches of bounded size. */
final class ArrowBatches implements BatchReader {
  private static final int MOST_ROWS = 1 << 16;

  private final String name;
  private final long size;
  private final int fileIndex;
  private final LoadContext context;
  private final RecordBatches input;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final List<Integer> withPeriods = new ArrayList<>();
  private final List<Decoder> decoders = new ArrayList<>();
  private final Consumer<Rejection> rejects;
  private final LongConsumer progress;
  private @Nullable Rejection misfit;
  private int rowsLoaded;
  private int position;
  private long rowNumber;
  private long bytesReported;

  ArrowBatches(
      InputFile file,
      int fileIndex,
      Naming naming,
      LoadContext context,
      Consumer<Rejection> rejects,
      LongConsumer progress) {
    this(
        new IpcReader(file, context),
        file.name(),
        file.size(),
        fileIndex,
        naming,
        context,
        rejects,
        progress);
  }

  /**
   * @param size the bytes that progress counts up to
   */
  ArrowBatches(
      RecordBatches input,
      String name,
      long size,
      int fileIndex,
      Naming naming,
      LoadContext context,
      Consumer<Rejection> rejects,
      LongConsumer progress) {
    this.input = input;
    this.name = name;
    this.size = size;
    this.fileIndex = fileIndex;
    this.context = context;
    this.rejects = rejects;
    this.progress = progress;
    try {
      input.attempt(reader -> readSchema(reader, naming));
    } catch (LoadException e) {
      input.close();
      throw e;
    }
  }

  private List<Column> readSchema(ArrowReader reader, Naming naming) throws IOException {
    List<FieldVector> vectors = reader.getVectorSchemaRoot().getFieldVectors();
    if (vectors.isEmpty()) {
      throw new IOException("it has no columns");
    }
    List<Column> spelled = new ArrayList<>();
    for (FieldVector vector : vectors) {
      String spelling = IpcSchema.name(vector.getField());
      Decoders choice =
          new Decoders(
              reader,
              Texts.printable(name) + ", column " + Texts.quote(spelling),
              context.memory() / 2,
              notices);
      Decoder decoder = choice.of(vector);
      if (choice.hasPeriods()) {
        withPeriods.add(decoders.size());
      }
      decoders.add(decoder);
      spelled.add(Column.of(spelling, decoder.type()));
    }
    columns.addAll(naming.name(spelled, notices));
    return columns;
  }

  List<Column> columnsWithPeriods() {
    return withPeriods.stream().map(columns::get).toList();
  }

  /** The columns, before they are {@link CommonType#settled}. */
  List<Column> columns() {
    return columns;
  }

  List<String> notices() {
    return notices;
  }

  @Override
  public @Nullable Batch next() {
    if (misfit != null) {
      rejects.accept(misfit);
      misfit = null;
    }
    while (position == rowsLoaded) {
      context.cancellation().throwIfCancelled();
      if (!input.attempt(this::loadRecordBatch)) {
        return null;
      }
    }
    List<FieldVector> vectors =
        columns.stream()
            .map(
                column ->
                    BatchLayout.field(column.name(), column.type())
                        .createVector(context.allocator()))
            .toList();
    BigIntVector origins = new BigIntVector("origin", context.allocator());
    try {
      int rows = input.attempt(reader -> fill(vectors, origins));
      return new Batch(rows, vectors, origins, null);
    } catch (RuntimeException | Error e) {
      new Batch(0, vectors, origins, null).close();
      throw e;
    }
  }

  private boolean loadRecordBatch(ArrowReader reader) throws IOException {
    boolean loaded = reader.loadNextBatch();
    rowsLoaded = loaded ? reader.getVectorSchemaRoot().getRowCount() : 0;
    position = 0;
    long bytes = loaded && size > 0 ? Math.min(size, reader.bytesRead()) : size;
    progress.accept(bytes - bytesReported);
    bytesReported = bytes;
    return loaded;
  }

  /** Copies rows until the batch is full. A bad row ends it, which drops what was copied of it. */
  private int fill(List<FieldVector> vectors, BigIntVector origins) {
    int capacity =
        Math.min(rowsLoaded - position, context.batchBytes() / Long.BYTES / vectors.size() + 1);
    Decoder.Copier[] copiers = new Decoder.Copier[vectors.size()];
    for (int i = 0; i < copiers.length; i++) {
      vectors.get(i).setInitialCapacity(Math.min(capacity, MOST_ROWS));
      vectors.get(i).allocateNew();
      copiers[i] = decoders.get(i).into().apply(vectors.get(i));
    }
    int rows = 0;
    int column = 0;
    try {
      for (long room = context.batchBytes();
          room > 0 && position < rowsLoaded && rows < MOST_ROWS;
          rows++) {
        int from = position++;
        origins.setSafe(rows, Origins.of(fileIndex, ++rowNumber));
        for (column = 0; column < copiers.length; column++) {
          room -= copiers[column].copy(from, rows);
        }
      }
    } catch (Misfit e) {
      misfit = e.at(Place.row(name, rowNumber), columns.get(column).name());
    }
    for (FieldVector vector : vectors) {
      vector.setValueCount(rows);
    }
    origins.setValueCount(rows);
    return rows;
  }

  @Override
  public void close() {
    input.close();
  }
}
