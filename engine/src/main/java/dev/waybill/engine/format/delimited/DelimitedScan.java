package dev.waybill.engine.format.delimited;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import java.util.List;

/** Reads each file as one split, in order. The parallel work happens inside a split. */
record DelimitedScan(
    List<Layout> layouts,
    TablePlan table,
    Origins origins,
    List<String> decisions,
    List<String> notices,
    Limits limits,
    LoadContext context)
    implements BatchScan {
  @Override
  public List<Column> columns() {
    return table.kept().stream().mapToObj(column -> table.plans().get(column).column()).toList();
  }

  @Override
  public boolean hasRawText() {
    return true;
  }

  @Override
  public List<Split> splits() {
    return layouts.stream()
        .map(layout -> new Split(layout.index(), layout.file().name(), layout.file().size()))
        .toList();
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return new DelimitedReader(layouts.get(split.index()), table, limits, context, account);
  }
}
