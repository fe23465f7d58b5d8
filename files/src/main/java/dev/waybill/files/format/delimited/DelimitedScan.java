package dev.waybill.files.format.delimited;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.AssumedHeader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RawLayout;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.FileSplit;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files in order. Those that follow each other are one split, unless their rows need
 * different marks of what they lack. The parallel work happens inside a split.
 *
 * @param onLateValue told where the sample first misled; returns whether it has learnt from that
 */
record DelimitedScan(
    List<TextLayout> layouts,
    DelimitedPlan table,
    Origins origins,
    List<String> decisions,
    List<String> notices,
    Supplier<List<AssumedHeader>> headers,
    Predicate<TableChunks.Position> onLateValue,
    ReadLimits limits,
    LoadContext context,
    @Nullable ClusterSplitter splitter)
    implements BatchScan, ResumableScan, FileSplit.Decided {
  @Override
  public List<FileSplit> splitsOfSize(long bytes) {
    return requireNonNull(splitter).runs(layouts, table, origins, bytes);
  }

  @Override
  public List<Scan> resumableSplits() {
    return ResumableScan.groups(layouts).stream().map(this::only).toList();
  }

  private Scan only(List<TextLayout> some) {
    return new DelimitedScan(
        some, table, origins, decisions, notices, headers, at -> false, limits, context, splitter);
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
  public RawLayout rawLayout(int file) {
    return layouts.stream()
        .filter(layout -> layout.index() == file)
        .findFirst()
        .map(layout -> layout.dialect().layoutOf(layout.names()))
        .orElse(RawLayout.JSON);
  }

  /** Each is named by the position of its first file. */
  @Override
  public List<Split> splits() {
    List<Split> splits = new ArrayList<>();
    for (int first = 0; first < layouts.size(); ) {
      List<TextLayout> files = filesFrom(first);
      long bytes = files.stream().mapToLong(layout -> layout.file().size()).sum();
      splits.add(new Split(splits.size(), String.valueOf(first), bytes));
      first += files.size();
    }
    return splits;
  }

  private List<TextLayout> filesFrom(int first) {
    String marks = marksOf(first);
    int end = first + 1;
    while (end < layouts.size() && Objects.equals(marksOf(end), marks)) {
      end++;
    }
    return layouts.subList(first, end);
  }

  private @Nullable String marksOf(int file) {
    return table.marksAbsent()
        ? table.columns().absentMarks(layouts.get(file), table.kept())
        : null;
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    int first = Integer.parseInt(split.selector());
    BatchReader rows =
        new DelimitedReader(filesFrom(first), table, onLateValue, limits, context, account);
    return table.marksAbsent() ? AbsentMarks.addTo(rows, marksOf(first), context) : rows;
  }
}
