package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.enclose;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.ArrowExport;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a query of the embedded DuckDB into a table of the service, in uploads of a bounded size.
 */
public final class Upload {
  private final ServiceDatabase database;
  private final String table;
  private final List<DataType> types;
  private final BatchShape carried;

  /** The columns have {@link TransportTypes#portable} types. */
  public Upload(ServiceDatabase database, String table, List<Column> columns) {
    this.database = database;
    this.table = table;
    types = columns.stream().map(Column::type).toList();
    // What Parquet holds exactly, Arrow does too.
    carried =
        new BatchShape(
            IntStream.range(0, types.size())
                .mapToObj(i -> Column.of("c" + i, TransportTypes.inParquet(types.get(i))))
                .toList(),
            false,
            false);
  }

  /** Returns the number of rows that were sent. */
  public long run(DuckDb reader, String query, OptionalLong rowBytes) {
    long uploadBytes = database.route().uploadBytes(reader.context());
    Queue<Batch> waiting = new ArrayDeque<>();
    long rows = 0;
    long bytes = 0;
    String selected =
        TransportTypes.select(
            types,
            (value, type) -> TransportTypes.cast(value, TransportTypes.inParquet(type)),
            enclose(query));
    try (DuckDb writer = reader.duplicate();
        BatchReader batches = new ArrowExport(reader, selected, carried, rowBytes)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        waiting.add(batch);
        rows += batch.rowCount();
        bytes += batch.bytes();
        if (bytes >= uploadBytes) {
          send(waiting, writer);
          bytes = 0;
        }
      }
      if (!waiting.isEmpty()) {
        send(waiting, writer);
      }
    } finally {
      waiting.forEach(Batch::close);
    }
    return rows;
  }

  private void send(Queue<Batch> waiting, DuckDb writer) {
    BatchReader batches =
        new BatchReader() {
          @Override
          public @Nullable Batch next() {
            return waiting.poll();
          }

          @Override
          public void close() {}
        };
    try (ArrowImport imported = new ArrowImport(writer, carried, batches)) {
      database.route().upload(writer, imported.query(), types, database.service(), table);
    }
  }
}
