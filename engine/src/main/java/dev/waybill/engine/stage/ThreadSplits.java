package dev.waybill.engine.stage;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.transfer.Transfer;
import dev.waybill.engine.transfer.ValueCheck;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table that threads of this process write. Each is a split, and takes rows as they come. */
record ThreadSplits(Transfer transfer, Stage stage, int jobs, LoadContext context)
    implements Splits {
  @Override
  public StagedTable seal() {
    PlannedTable table = transfer.table();
    ValueCheck values = table.verifiesValues() ? new ValueCheck(table, context) : null;
    List<Receipt> receipts = write(values);
    StagedTable staged = stage.seal(receipts);
    transfer.ledger().balance(receipts, staged.rows());
    if (values != null) {
      values.compare(staged.readBack());
    }
    return staged;
  }

  private List<Receipt> write(@Nullable ValueCheck values) {
    try (Closer closer = new Closer()) {
      List<SplitWriter> writers = new ArrayList<>();
      // The embedded DuckDB spreads one query over its own threads.
      do {
        writers.add(closer.add(stage.open(writers.size())));
      } while (writers.get(0) instanceof BatchWriter
          && writers.size() < Math.min(jobs, stage.maxWriters()));
      transfer.fill(writers, values, jobs);
      return writers.stream().map(writer -> writer.finish("")).toList();
    }
  }
}
