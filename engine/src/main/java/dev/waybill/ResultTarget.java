package dev.waybill;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.target.WriteResult;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.engine.request.AbilityRules;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.files.source.UnconfirmedScans;
import dev.waybill.files.source.listing.RestartOnReplace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A target that hands the rows to the caller: a query is a load into this. */
final class ResultTarget implements Target {
  private static final long MOST_HELD_BYTES = 64 << 20;

  private final Query.Receiver receiver;
  private final LoadContext context;

  private ResultTarget(Query.Receiver receiver, LoadContext context) {
    this.receiver = receiver;
    this.context = context;
  }

  static OpenTarget open(LoadRequest request, Query.Receiver receiver, LoadContext context) {
    Abilities abilities = Abilities.of("a query's result", Ability.WRITE);
    AbilityRules.require(request, abilities);
    return new OpenTarget(new ResultTarget(receiver, context), abilities);
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    throw new UnsupportedOperationException("a result keeps no table");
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
      public void commit(@Nullable HistoryEntry entry) {}

      @Override
      public void close() {}
    };
  }

  @Override
  public void close() {}

  private final class Delivery implements Stage, BatchWriter, StagedTable {
    private final TablePlan plan;
    private long rows;
    private boolean started;

    Delivery(TablePlan plan) {
      this.plan = plan;
    }

    @Override
    public SplitWriter open(int split) {
      return this;
    }

    @Override
    public long write(BatchReader batches, WriteAccount account) {
      Deque<Batch> held = new ArrayDeque<>();
      try {
        holdBack(batches, held);
        Supplier<@Nullable Batch> source = () -> held.isEmpty() ? batches.next() : held.remove();
        for (Batch next = source.get(); next != null; next = source.get()) {
          try (Batch batch = next) {
            start();
            receiver.accept(batch);
            rows += batch.rowCount();
          }
        }
      } finally {
        held.forEach(Batch::close);
      }
      start();
      return rows;
    }

    /**
     * Reads on until the files' types are certain. If the result is large, or ends first as with a
     * LIMIT, the query starts again with types from all of the input.
     */
    private void holdBack(BatchReader batches, Deque<Batch> held) {
      UnconfirmedScans unconfirmed = UnconfirmedScans.of(context);
      long room = Math.min(MOST_HELD_BYTES, context.memory() / 16);
      while (room > 0 && unconfirmed.remain()) {
        Batch batch = batches.next();
        if (batch == null) {
          break;
        }
        held.add(batch);
        room -= batch.bytes();
      }
      if (unconfirmed.remain()) {
        throw new SampleMisledException(Place.somewhereIn("the query's files"));
      }
    }

    @Override
    public Receipt finish(String note) {
      return Receipt.of(0, rows);
    }

    private void start() {
      if (!started) {
        started = true;
        RestartOnReplace.of(context).ruleOut();
        receiver.start(
            plan.columns().stream()
                .map(mapping -> Column.of(mapping.name(), mapping.delivered()))
                .toList());
      }
    }

    @Override
    public StagedTable seal(List<Receipt> receipts) {
      return this;
    }

    @Override
    public long rows() {
      return rows;
    }

    @Override
    public WriteResult apply() {
      return WriteResult.added(rows);
    }

    @Override
    public Scan readBack() {
      throw new LoadException(
          ErrorCode.INVALID_OPTION, "a query stores no rows to verify; leave out --verify values");
    }

    @Override
    public boolean holds(String condition) {
      throw new UnsupportedOperationException("a query has no checks");
    }
  }
}
