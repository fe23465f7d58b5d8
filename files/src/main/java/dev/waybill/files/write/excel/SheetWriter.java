package dev.waybill.files.write.excel;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.files.write.excel.ColumnCells.Cell;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Streams a header and rows into a new workbook. Strings are inline, so that none is kept. */
final class SheetWriter implements Closeable {
  /** About the heap that rows may take before they are flushed, and that a cell takes. */
  private static final int HELD_BYTES = 1 << 20;

  private static final int CELL_BYTES = 100;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int WIDEST_COLUMN = 60;
  private static final int LONGEST_SHEET_NAME = 31;

  private final Runnable checkpoint;
  private final OutputStream out;
  private final Workbook workbook;
  private final Worksheet sheet;
  private final List<SheetColumn> columns = new ArrayList<>();
  private int nextRow = 1;
  private long held;
  private boolean hasFlushed;
  private boolean hasBlankRow;

  SheetWriter(Path file, String name, List<Column> tableColumns, Runnable checkpoint)
      throws IOException {
    this.checkpoint = checkpoint;
    out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES);
    workbook = new Workbook(out, "Waybill", null);
    sheet = workbook.newWorksheet(sheetName(name));
    for (Column column : tableColumns) {
      writeText(0, columns.size(), column.name());
      columns.add(new SheetColumn(columns.size(), column));
    }
    sheet.range(0, 0, 0, columns.size() - 1).style().bold().format(ColumnCells.TEXT_FORMAT).set();
    sheet.freezePane(0, 1);
  }

  /** Excel calls a workbook damaged if a sheet's name breaks its rules. */
  private static String sheetName(String table) {
    String name = table.replaceAll("[\\p{Cntrl}/\\\\?*:\\[\\]]", "_");
    while (name.length() > LONGEST_SHEET_NAME) {
      name = name.substring(0, name.offsetByCodePoints(name.length(), -1));
    }
    return name.isEmpty() || name.equalsIgnoreCase("history")
        ? name + "_"
        : name.replaceAll("^'|'$", "_");
  }

  /** Writes the rows of a batch, but for the rejected ones. */
  void write(Batch batch, BitSet rejected, WriteAccount account) throws IOException {
    ColumnCells[] cells = new ColumnCells[columns.size()];
    Arrays.setAll(
        cells, i -> new ColumnCells(batch.vectors().get(i), columns.get(i).column.type()));
    for (int row = 0; row < batch.rowCount(); row++) {
      if (!rejected.get(row)) {
        writeRow(cells, row, account);
        if (held > HELD_BYTES) {
          flush();
        }
      }
    }
  }

  private void writeRow(ColumnCells[] cells, int row, WriteAccount account) {
    // With the last cell first, fastexcel makes the row at its full size, and even if it is blank.
    sheet.value(nextRow, cells.length - 1, (Number) null);
    boolean isBlank = true;
    for (int i = 0; i < cells.length; i++) {
      Cell cell = cells[i].of(row);
      if (cell != null) {
        columns.get(i).write(cell, account);
        isBlank &= cell.value() instanceof String text && text.isEmpty();
      }
    }
    if (isBlank && !hasBlankRow) {
      hasBlankRow = true;
      account.notice(
          "row %s of the sheet is blank, as it has only NULLs or empty texts; Waybill and other programs skip such rows when they read a sheet"
              .formatted(nextRow + 1));
    }
    held += (long) CELL_BYTES * cells.length;
    nextRow++;
  }

  private void writeText(int row, int column, String text) {
    String escaped = CellText.escape(text);
    if (CellText.hasLooseSpace(escaped)) {
      // Only for a run does fastexcel write xml:space="preserve".
      sheet.inlineString(row, column, RichText.builder().run(escaped).end().build());
    } else {
      sheet.inlineString(row, column, escaped);
    }
    held += 2L * escaped.length();
  }

  private void flush() throws IOException {
    checkpoint.run();
    for (SheetColumn column : columns) {
      column.endRun();
      if (!hasFlushed) {
        sheet.width(column.index, Math.min(column.width, WIDEST_COLUMN) + 2);
      }
    }
    sheet.flush();
    hasFlushed = true;
    held = 0;
  }

  /** Completes the workbook, and returns the rows below its header. */
  long finish() throws IOException {
    flush();
    workbook.finish();
    out.flush();
    return nextRow - 1L;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  /** Formats a column by runs of cells, since fastexcel is slow to format a single one. */
  private final class SheetColumn {
    final int index;
    final Column column;

    /** Only the rows before the first flush count, as widths stand before the rows. */
    int width;

    private final Set<String> toldMisfits = new HashSet<>();
    private @Nullable String runFormat;
    private int runStart;
    private int runEnd;

    SheetColumn(int index, Column column) {
      this.index = index;
      this.column = column;
      width = Math.max(column.name().length(), ColumnCells.leastWidth(column.type()));
    }

    void write(Cell cell, WriteAccount account) {
      if (cell.value() instanceof String text) {
        writeText(nextRow, index, text);
        width = Math.max(width, text.length());
      } else if (cell.value() instanceof Number number) {
        sheet.value(nextRow, index, number);
      } else {
        sheet.value(nextRow, index, (Boolean) cell.value());
      }
      if (!cell.format().equals(runFormat)) {
        endRun();
        runFormat = cell.format();
        runStart = nextRow;
      }
      runEnd = nextRow;
      if (cell.misfit() != null && toldMisfits.add(cell.misfit())) {
        account.notice(
            "column %s has values that are written as text, as %s; the first is %s, in row %s of the sheet"
                .formatted(
                    Texts.quote(column.name()),
                    cell.misfit(),
                    Texts.quote(cell.value().toString()),
                    nextRow + 1));
      }
    }

    void endRun() {
      if (runFormat != null && !runFormat.equals(ColumnCells.GENERAL_FORMAT)) {
        sheet.range(runStart, index, runEnd, index).style().format(runFormat).set();
      }
      runFormat = null;
    }
  }
}
