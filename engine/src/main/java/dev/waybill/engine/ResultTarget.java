package dev.waybill.engine;

import dev.waybill.Query;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.BatchStage;
import dev.waybill.api.target.ColumnMapping;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Fidelity;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A target that hands the rows to the caller: a query is a load into this. */
public final class ResultTarget implements Target {
  private final Query.Receiver receiver;
  private Runnable onStart = () -> {};

  public ResultTarget(Query.Receiver receiver) {
    this.receiver = receiver;
  }

  /** Until then, the caller has seen nothing of the query. */
  void beforeFirstRows(Runnable action) {
    onStart = action;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return null;
  }

  @Override
  public TablePlan plan(TableRequest request) {
    List<ColumnMapping> columns =
        request.columns().stream()
            .map(
                column -> {
                  DataType delivered =
                      BatchLayout.carries(column.type()) ? column.type() : DataType.JSON;
                  return new ColumnMapping(
                      column.name(),
                      column.type(),
                      delivered.toString(),
                      delivered,
                      Fidelity.of(column.type(), delivered));
                })
            .toList();
    return new TablePlan(request, columns, List.of(), List.of());
  }

  @Override
  public Transaction begin() {
    return new Transaction() {
      @Override
      public Stage stage(TablePlan plan) {
        return new Delivery(plan);
      }

      @Override
      public void commit() {}

      @Override
      public void close() {}
    };
  }

  @Override
  public void close() {}

  private final class Delivery implements BatchStage {
    private final TablePlan plan;
    private long rows;
    private boolean started;

    Delivery(TablePlan plan) {
      this.plan = plan;
    }

    @Override
    public int maxWriters() {
      return 1;
    }

    @Override
    public Receipt write(int writer, BatchReader batches, WriteAccount account) {
      for (Batch next = batches.next(); next != null; next = batches.next()) {
        try (Batch batch = next) {
          start();
          receiver.accept(batch);
          rows += batch.rowCount();
        }
      }
      start();
      return Receipt.of(writer, rows);
    }

    private void start() {
      if (!started) {
        started = true;
        onStart.run();
        receiver.start(
            plan.columns().stream()
                .map(mapping -> Column.of(mapping.name(), mapping.delivered()))
                .toList());
      }
    }

    @Override
    public long seal(List<Receipt> receipts) {
      return rows;
    }

    @Override
    public boolean holds(String condition) {
      throw new UnsupportedOperationException("a query has no checks");
    }
  }
}
