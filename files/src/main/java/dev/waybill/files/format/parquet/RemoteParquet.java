package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.parquet.DividedFile.Piece;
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
final class RemoteParquet {
  private static final int FOOTERS_AT_ONCE = 8;

  /** What files must share to be read in one way. */
  private record Layout(String stored, ArrowSchema arrow) {}

  private final Planning planning;
  private final ReadRequest request;
  private final LoadContext context;
  private final DuckDb duckDb;

  RemoteParquet(Planning planning) {
    this.planning = planning;
    request = planning.request();
    duckDb = planning.duckDb();
    context = duckDb.context();
  }

  /** Null if the files must be copied whole. */
  @Nullable PieceScan plan(List<InputFile> inputs) {
    Projection projection = Projection.of(request, duckDb);
    List<DividedFile> files =
        IntStream.range(0, inputs.size())
            .mapToObj(
                i ->
                    new DividedFile(
                        inputs.get(i),
                        i,
                        all -> all.only(projection.choose(all.names())),
                        planning.textAsBytes(),
                        context))
            .toList();
    Threads.forEach("footer", files, FOOTERS_AT_ONCE, DividedFile::footer);
    Map<Layout, List<DividedFile>> alike = new LinkedHashMap<>();
    for (DividedFile file : files) {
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
    for (Map.Entry<Layout, List<DividedFile>> entry : alike.entrySet()) {
      List<DividedFile> group = entry.getValue();
      group.forEach(file -> layoutOfFile[file.index()] = layouts.size());
      try (LocalPiece sample = group.get(0).withoutRows()) {
        layouts.add(
            new ParquetScan(
                sample.asFiles(),
                0,
                entry.getKey().arrow(),
                planning,
                (column, reader) -> readThrough(group, column, reader)));
      }
    }
    Scan table = UnionScan.of(layouts.stream().map(ParquetScan::part).toList(), request);
    if (!table.columns().stream().allMatch(column -> BatchLayout.carries(column.type()))) {
      return null;
    }
    RowGroupPruning pruning = new RowGroupPruning(request, table.columns(), duckDb);
    List<Piece> pieces = new ArrayList<>();
    long groups = 0;
    long skipped = 0;
    for (DividedFile file : files) {
      BitSet ruledOut = pruning.ruledOut(file, layouts.get(layoutOfFile[file.index()]));
      pieces.addAll(file.pieces(ruledOut));
      groups += file.footer().rowGroups();
      skipped += ruledOut.cardinality();
    }
    pieces.stream().max(Comparator.comparingLong(Piece::bytes)).ifPresent(this::requireRoom);
    List<String> decisions = new ArrayList<>(table.decisions());
    if (projection.wanted() != null) {
      decisions.add("fetched only " + Texts.count(table.columns().size(), "column"));
    }
    if (skipped > 0) {
      decisions.add(
          "the condition rules out %s of %s by their statistics"
              .formatted(skipped, Texts.count(groups, "row group")));
    }
    return new PieceScan(
        table, decisions, layouts, file -> layoutOfFile[file.index()], pieces, duckDb);
  }

  private void requireRoom(Piece piece) {
    try (ScratchBudget.Claim claim = piece.file().claim()) {
      claim.resize(piece.bytes());
    }
  }

  private void readThrough(List<DividedFile> files, int column, BiConsumer<String, String> reader) {
    List<Piece> pieces =
        files.stream().flatMap(file -> file.column(column).pieces(new BitSet()).stream()).toList();
    try (PieceQueue queue = new PieceQueue(pieces, context)) {
      for (int i = 0; i < pieces.size(); i++) {
        try (LocalPiece piece = queue.take()) {
          reader.accept("c0", piece.asFiles().table(1, true));
        }
      }
    }
  }
}
