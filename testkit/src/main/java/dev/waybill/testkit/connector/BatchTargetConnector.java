package dev.waybill.testkit.connector;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * {@code batchtarget://FILE} is a DuckDB file that takes its rows as batches, as a database server
 * does. It holds them all in memory.
 */
public final class BatchTargetConnector extends WrappingConnector {
  @Override
  public boolean serves(Location location) {
    return location.scheme().equals("batchtarget");
  }

  @Override
  Target wrap(Target target, String scheme, LoadContext context) {
    return withWriters(target, (writer, plan) -> new Importer((SqlWriter) writer, plan));
  }

  private record Importer(SqlWriter real, TablePlan plan) implements BatchWriter {
    @Override
    public long write(BatchReader batches, WriteAccount account) {
      List<Column> columns =
          plan.stagedColumns().stream()
              .map(mapping -> Column.of(mapping.name(), mapping.delivered()))
              .toList();
      try (HeldBatches held = new HeldBatches()) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          held.batches.add(batch);
        }
        try (ArrowImport rows = new ArrowImport(real.connection(), held.shape(columns), held)) {
          String names = DuckDbSql.identifiers(columns.stream().map(Column::name).toList());
          return real.write(
              "SELECT %s FROM (%s)".formatted(names, rows.query()), false, OptionalLong::empty);
        }
      }
    }

    @Override
    public Receipt finish(String note) {
      return real.finish(note);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private static final class HeldBatches implements BatchReader {
    final Deque<Batch> batches = new ArrayDeque<>();

    BatchShape shape(List<Column> columns) {
      Batch first = batches.peek();
      return new BatchShape(
          columns,
          first != null && first.origins() != null,
          first != null && first.rawTexts() != null);
    }

    @Override
    public @Nullable Batch next() {
      return batches.poll();
    }

    @Override
    public void close() {
      batches.forEach(Batch::close);
      batches.clear();
    }
  }
}
