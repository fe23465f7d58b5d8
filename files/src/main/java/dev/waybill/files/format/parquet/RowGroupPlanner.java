package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.NeededColumns;
import dev.waybill.files.format.union.AbsentMarks;
import dev.waybill.files.format.union.UnionScan;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the reading of remote Parquet files from their footers. Files without rows stand in for
 * them, so that columns and types are decided by the same code as for local files.
 */
final class RowGroupPlanner {

  /** What files must share to be read in one way. */
  private record Layout(String stored, ArrowSchema arrow) {}

  private final ParquetPlanning planning;
  private final ReadRequest request;
  private final LoadContext context;
  private final DuckDb duckDb;

  RowGroupPlanner(ParquetPlanning planning) {
    this.planning = planning;
    request = planning.request();
    duckDb = planning.duckDb();
    context = duckDb.context();
  }

  /** Null if the files must be copied whole. */
  @Nullable RowGroupScan plan(List<InputFile> inputs) {
    NeededColumns projection = NeededColumns.of(request, duckDb);
    List<ParquetFile> files =
        IntStream.range(0, inputs.size())
            .mapToObj(
                i ->
                    new ParquetFile(
                        inputs.get(i),
                        i,
                        all -> all.only(projection.choose(all.names())),
                        planning.textAsBytes(),
                        context))
            .toList();
    Threads.forEach("footer", files, ParquetFile.FOOTERS_AT_ONCE, ParquetFile::footer);
    Map<Layout, List<ParquetFile>> alike = new LinkedHashMap<>();
    for (ParquetFile file : files) {
      if (!file.footer().isDivisible()) {
        return null;
      }
      ArrowSchema arrow =
          ArrowSchema.parse(file.footer().entry(ArrowSchema.KEY), file.input().name());
      alike
          .computeIfAbsent(new Layout(file.footer().layout(), arrow), layout -> new ArrayList<>())
          .add(file);
    }
    List<ParquetScan> layouts = new ArrayList<>();
    int[] layoutOfFile = new int[files.size()];
    for (Map.Entry<Layout, List<ParquetFile>> entry : alike.entrySet()) {
      List<ParquetFile> group = entry.getValue();
      group.forEach(file -> layoutOfFile[file.index()] = layouts.size());
      try (LocalSplit sample = group.get(0).withoutRows()) {
        layouts.add(
            new ParquetScan(
                sample.asFiles(),
                0,
                entry.getKey().arrow(),
                planning,
                (column, reader) -> readThrough(group, column, reader)));
      }
    }
    Scan table = UnionScan.of(layouts.stream().map(ParquetScan::fileGroup).toList(), request);
    if (!table.columns().stream().allMatch(column -> BatchLayout.carries(column.type()))) {
      return null;
    }
    RowGroupPruning pruning = new RowGroupPruning(request, table.columns(), duckDb);
    List<RowGroupSplit> splits = new ArrayList<>();
    long groups = 0;
    long skipped = 0;
    for (ParquetFile file : files) {
      BitSet ruledOut = pruning.ruledOut(file, layouts.get(layoutOfFile[file.index()]));
      splits.addAll(file.splits(ruledOut));
      groups += file.footer().rowGroups();
      skipped += ruledOut.cardinality();
    }
    splits.stream()
        .max(Comparator.comparingLong(RowGroupSplit::bytes))
        .ifPresent(this::requireRoom);
    List<String> decisions = new ArrayList<>(table.decisions());
    if (projection.wanted() != null) {
      decisions.add(
          "fetched only " + Texts.count(AbsentMarks.removeFrom(table.columns()).size(), "column"));
    }
    if (skipped > 0) {
      decisions.add(
          "the condition rules out %s of %s by their statistics"
              .formatted(skipped, Texts.count(groups, "row group")));
    }
    return new RowGroupScan(
        table, decisions, layouts, file -> layoutOfFile[file.index()], splits, duckDb);
  }

  private void requireRoom(RowGroupSplit split) {
    try (ScratchBudget.Claim claim = split.file().claim()) {
      claim.resize(split.bytes());
    }
  }

  private void readThrough(List<ParquetFile> files, int column, BiConsumer<String, String> reader) {
    List<RowGroupSplit> splits =
        files.stream().flatMap(file -> file.column(column).splits(new BitSet()).stream()).toList();
    try (SplitDownloads downloads = new SplitDownloads(splits.iterator(), context)) {
      for (SplitDownloads.Download next = downloads.take(); next != null; next = downloads.take()) {
        try (LocalSplit split = next.local()) {
          reader.accept("c0", split.asFiles().table(1, true));
        }
      }
    }
  }
}
