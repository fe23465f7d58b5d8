package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.ParseAhead;
import dev.waybill.files.format.excel.Archive.Checking;
import dev.waybill.files.format.header.LastRow;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Reads the table of one workbook as batches. The caller parses its XML, and workers type it. */
final class SheetBatches implements BatchReader {
  /** Typing is a part of the work only, so more workers would only hold more rows. */
  private static final int MOST_WORKERS = 3;

  /**
   * What became of some rows.
   *
   * @param misled where they ended early, at a cell that the sample did not foresee
   */
  private record Typed(Batch batch, List<Rejection> rejections, @Nullable Place misled) {}

  private final ExcelScan scan;
  private final LoadContext context;
  private final int fileIndex;
  private final ReadAccount account;
  private final List<Column> columns;
  private final Workbook workbook;
  private final SheetTable table;
  private final ParseAhead<List<Row>, Typed> typing;

  /** By position in the sheet, the table's column; -1 for none. */
  private final int[] targets;

  private volatile @Nullable Row lastRow;
  private long reported;
  private boolean ended;

  SheetBatches(ExcelScan scan, int fileIndex, ReadAccount account) {
    this.scan = scan;
    this.context = scan.context();
    this.fileIndex = fileIndex;
    this.account = account;
    columns = scan.sheetColumns();
    Map<SheetColumn, Integer> positions = new HashMap<>();
    scan.plans().forEach(plan -> positions.put(plan.source(), positions.size()));
    SortedMap<Integer, SheetColumn> layout = scan.layouts().get(fileIndex);
    targets = new int[layout.lastKey() + 1];
    Arrays.setAll(targets, i -> positions.getOrDefault(layout.get(i), -1));
    workbook = Workbook.open(scan.files().get(fileIndex), Checking.WHILE_READING, context);
    try {
      table = new SheetTable(workbook, scan.options());
    } catch (RuntimeException e) {
      workbook.close();
      throw e;
    }
    int workers = Math.min(context.jobs(), MOST_WORKERS);
    typing =
        new ParseAhead<>(context, workers, this::parse, this::write, left -> left.batch().close());
  }

  private @Nullable List<Row> parse() {
    List<Row> rows = table.next(context.batchBytes(columns.size()) / 2, columns.size());
    long done = (long) (table.progress() * scan.files().get(fileIndex).size());
    account.advance(done - reported);
    reported = done;
    if (rows.isEmpty()) {
      return null;
    }
    lastRow = rows.get(rows.size() - 1);
    return rows;
  }

  @Override
  public @Nullable Batch next() {
    if (ended) {
      return null;
    }
    Typed typed = typing.next();
    if (typed == null) {
      ended = true;
      doubt(lastRow);
      skip("title row", table.titleRows());
      skip("blank row", table.blankRows());
      return null;
    }
    try {
      typed.rejections().forEach(account::reject);
      if (typed.misled() != null) {
        throw new SampleMisledException(typed.misled());
      }
      return typed.batch();
    } catch (RuntimeException | Error e) {
      typed.batch().close();
      throw e;
    }
  }

  private void doubt(@Nullable Row last) {
    if (last != null) {
      LastRow.notice(place(last), last.cells().stream().map(Cell::text).toList(), columns.size())
          .ifPresent(account::notice);
    }
  }

  private void skip(String kind, int rows) {
    if (rows > 0) {
      account.skip(kind, rows);
    }
  }

  private Typed write(List<Row> rows) {
    List<FieldVector> vectors = new ArrayList<>();
    BigIntVector origins = new BigIntVector("origin", context.allocator());
    VarCharVector raw =
        context.keepsRawText() ? new VarCharVector("raw", context.allocator()) : null;
    Batch unfinished = new Batch(0, vectors, origins, raw);
    try {
      List<CellWriter> writers = new ArrayList<>();
      for (SheetColumn.Plan plan : scan.plans()) {
        FieldVector vector =
            BatchLayout.field(plan.column().name(), plan.column().type())
                .createVector(context.allocator());
        vectors.add(vector);
        vector.setInitialCapacity(rows.size() + 1);
        vector.allocateNew();
        writers.add(new CellWriter(plan, vector));
      }
      origins.allocateNew(rows.size() + 1);
      List<Rejection> rejections = new ArrayList<>();
      Place misled = null;
      int count = 0;
      for (int i = 0; i < rows.size() && misled == null; i++) {
        Row row = rows.get(i);
        Outcome outcome = writeRow(row, count, writers, rejections);
        if (outcome == Outcome.WRITTEN) {
          origins.set(count, Origins.of(fileIndex, row.number()));
          if (raw != null) {
            raw.setSafe(count, rawText(row).getBytes(UTF_8));
          }
          count++;
        } else if (outcome == Outcome.MISLED) {
          misled = place(row);
        }
      }
      for (CellWriter writer : writers) {
        writer.finish(count);
      }
      origins.setValueCount(count);
      if (raw != null) {
        raw.setValueCount(count);
      }
      return new Typed(new Batch(count, vectors, origins, raw), rejections, misled);
    } catch (RuntimeException | Error e) {
      unfinished.close();
      throw e;
    }
  }

  private Outcome writeRow(
      Row row, int index, List<CellWriter> writers, List<Rejection> rejections) {
    Cell[] cells = new Cell[writers.size()];
    for (Cell cell : row.cells()) {
      if (cell.column() >= targets.length || targets[cell.column()] < 0) {
        return Outcome.MISLED;
      }
      cells[targets[cell.column()]] = cell;
    }
    int refused = -1;
    for (int i = 0; i < cells.length; i++) {
      Outcome outcome = writers.get(i).write(index, cells[i]);
      if (outcome == Outcome.MISLED) {
        return outcome;
      }
      if (outcome == Outcome.REFUSED && refused < 0) {
        refused = i;
      }
    }
    if (refused >= 0) {
      rejections.add(
          new Rejection(
              ErrorCode.VALUE_REFUSED,
              place(row),
              columns.get(refused).name(),
              writers.get(refused).reason(),
              context.keepsRawText() ? rawText(row) : null));
    }
    return refused < 0 ? Outcome.WRITTEN : Outcome.REFUSED;
  }

  private Place place(Row row) {
    return scan.origins().place(Origins.of(fileIndex, row.number()));
  }

  /** A row has no text of its own, so this is a JSON object of its cells' text. */
  private String rawText(Row row) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (Cell cell : row.cells()) {
      json.add(quoted(columns.get(targets[cell.column()]).name()) + ":" + quoted(cell.text()));
    }
    return json.toString();
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  @Override
  public void close() {
    try (workbook) {
      typing.close();
    }
  }
}
