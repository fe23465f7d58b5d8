package dev.waybill.files.format.delimited;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.FileSplit;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.union.AbsentMarks;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads each file as one split, in order. The parallel work happens inside a split. */
record DelimitedScan(
    List<TextLayout> layouts,
    DelimitedPlan table,
    Origins origins,
    List<String> decisions,
    List<String> notices,
    Supplier<List<AssumedHeader>> headers,
    ReadLimits limits,
    LoadContext context,
    @Nullable ClusterSplitter splitter)
    implements BatchScan, FileSplit.Decided {
  @Override
  public List<FileSplit> splitsOfSize(long bytes) {
    return requireNonNull(splitter).runs(layouts, table, origins, bytes);
  }

  @Override
  public List<Column> columns() {
    List<Column> columns =
        table.kept().stream().mapToObj(column -> table.plans().get(column).column()).toList();
    return table.marksAbsent() ? AbsentMarks.addTo(columns) : columns;
  }

  @Override
  public List<AssumedHeader> assumedHeaders() {
    return headers.get();
  }

  @Override
  public boolean hasRawText() {
    return true;
  }

  @Override
  public List<Split> splits() {
    return InputFile.splits(layouts.stream().map(TextLayout::file).toList());
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    TextLayout layout = layouts.get(split.index());
    BatchReader rows = new DelimitedReader(layout, table, limits, context, account);
    return table.marksAbsent()
        ? AbsentMarks.addTo(rows, table.columns().absentMarks(layout, table.kept()), context)
        : rows;
  }
}
