package dev.waybill.sql;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Lets one DuckDB statement read batches. DuckDB calls back for each, from its own threads. */
public final class ArrowImport implements AutoCloseable {
  private static final AtomicLong IMPORTS = new AtomicLong();

  private final String view = "waybill_batches_" + IMPORTS.incrementAndGet();
  private final BatchShape shape;
  private final Feed feed;
  private final ArrowArrayStream stream;

  /** The caller closes {@code batches}, after this. */
  public ArrowImport(DuckDb duckDb, BatchShape shape, BatchReader batches) {
    BufferAllocator allocator = duckDb.context().allocator();
    this.shape = shape;
    feed = new Feed(allocator, shape, batches, duckDb.callbackFailure());
    stream = ArrowArrayStream.allocateNew(allocator);
    Data.exportArrayStream(allocator, feed, stream);
    duckDb.jdbc().registerArrowStream(view, stream);
  }

  /** Selects the shape's columns in their own types. It can be run once. */
  public String query() {
    // DuckDB takes longer to parse a list of all columns than to load a small table.
    StringJoiner casts = new StringJoiner(", ", " REPLACE (", ")").setEmptyValue("");
    for (Column column : shape.allColumns()) {
      if (needsCast(column.type())) {
        String name = DuckDbSql.identifier(column.name());
        casts.add("CAST(" + name + " AS " + DuckDbSql.type(column.type()) + ") AS " + name);
      }
    }
    return "SELECT *" + casts + " FROM " + view;
  }

  /** Whether DuckDB may take the type's layout for another type. */
  private static boolean needsCast(DataType type) {
    return type.kind().isNested()
        || type.inNanoseconds()
        || !DuckDbSql.type(type).equals(DuckDbSql.type(BatchLayout.carrier(type)));
  }

  private static boolean isUuid(Column column) {
    return column.type().kind() == TypeKind.UUID;
  }

  @Override
  public void close() {
    feed.stop();
    // A statement that got as far as scanning has taken the stream over, and releases it.
    if (stream.snapshot().release != 0) {
      stream.release();
    }
    stream.close();
  }

  private static final class Feed extends ArrowReader {
    private final List<Column> columns;
    private final BatchReader batches;
    private final FirstFailure failure;
    private boolean stopped;

    /** The latest batch. DuckDB's share of its buffers outlasts it. */
    private @Nullable VectorSchemaRoot current;

    Feed(BufferAllocator allocator, BatchShape shape, BatchReader batches, FirstFailure failure) {
      super(allocator);
      columns = shape.allColumns();
      this.batches = batches;
      this.failure = failure;
    }

    synchronized void stop() {
      stopped = true;
    }

    @Override
    protected Schema readSchema() {
      return new Schema(
          columns.stream()
              .map(
                  column ->
                      isUuid(column)
                          ? PackedUuids.field(column.name())
                          : BatchLayout.field(column.name(), column.type()))
              .toList());
    }

    @Override
    public synchronized boolean loadNextBatch() throws IOException {
      closeReadSource();
      try {
        Batch batch = stopped ? null : batches.next();
        if (batch == null) {
          return false;
        }
        List<FieldVector> kept = takeOver(batch);
        current =
            new VectorSchemaRoot(
                kept.stream().map(FieldVector::getField).toList(), kept, batch.rowCount());
        return true;
      } catch (RuntimeException | Error e) {
        failure.record(e);
        throw new IOException("the source failed");
      }
    }

    /** A batch's vectors as the schema describes them. The others are closed. */
    private List<FieldVector> takeOver(Batch batch) {
      List<FieldVector> vectors = batch.allVectors();
      // A reader may bring raw texts that the load does not keep.
      vectors.subList(columns.size(), vectors.size()).forEach(FieldVector::close);
      List<FieldVector> kept = vectors.subList(0, columns.size());
      try {
        for (int i = 0; i < columns.size(); i++) {
          if (isUuid(columns.get(i))) {
            kept.set(i, PackedUuids.of(kept.get(i), batch.rowCount(), allocator)).close();
          }
        }
      } catch (RuntimeException | Error e) {
        kept.forEach(FieldVector::close);
        throw e;
      }
      return kept;
    }

    /** The batch's own vectors, as this runs under the lock of DuckDB's scan. */
    @Override
    public synchronized VectorSchemaRoot getVectorSchemaRoot() throws IOException {
      return current != null ? current : super.getVectorSchemaRoot();
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected synchronized void closeReadSource() {
      if (current != null) {
        current.close();
        current = null;
      }
    }
  }
}
