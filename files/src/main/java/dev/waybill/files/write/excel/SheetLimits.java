package dev.waybill.files.write.excel;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.write.BatchFormat;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.vector.BaseVariableWidthVector;

/**
 * Refuses the rows that a sheet cannot take. Writing is many times slower than reading, so batches
 * are checked well ahead of it, and a load that must fail does so early.
 */
final class SheetLimits implements BatchFormat.Writer {
  /** Below the header. */
  private static final int MOST_ROWS = 1_048_575;

  /** The batches that wait may take this part of the load's memory. */
  private static final int MEMORY_SHARE = 8;

  private static final String TOO_LONG =
      "is longer than the 32,767 characters of a cell; shorten it with --select, set the row aside with --rejects, or "
          + XlsxFormat.OTHER_FORMATS;

  private record Checked(Batch batch, long bytes, BitSet rejected, WriteAccount account) {}

  private final SheetWriter sheet;
  private final TableName table;
  private final List<Column> columns;
  private final Deque<Checked> waiting = new ArrayDeque<>();
  private long room;
  private long rows;

  SheetLimits(SheetWriter sheet, TableName table, List<Column> columns, LoadContext context) {
    this.sheet = sheet;
    this.table = table;
    this.columns = columns;
    room = context.memory() / MEMORY_SHARE;
  }

  @Override
  public void add(Batch batch, WriteAccount account) throws IOException {
    Checked checked = new Checked(batch, batch.bytes(), new BitSet(), account);
    waiting.add(checked);
    room -= checked.bytes();
    for (int column = 0; column < columns.size(); column++) {
      rejectLongTexts(checked, column);
    }
    rows += batch.rowCount() - checked.rejected().cardinality();
    if (rows > MOST_ROWS) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "table %s has more than the 1,048,575 rows that a sheet holds below its header; choose some with --where, or %s"
              .formatted(table, XlsxFormat.OTHER_FORMATS));
    }
    while (room < 0) {
      writeOldest();
    }
  }

  private void rejectLongTexts(Checked checked, int column) {
    Batch batch = checked.batch();
    if (!(batch.vectors().get(column) instanceof BaseVariableWidthVector values)) {
      return;
    }
    for (int row = 0; row < batch.rowCount(); row++) {
      if (isTooLong(values, row, columns.get(column).type()) && !checked.rejected().get(row)) {
        checked.account().reject(batch, row, column, TOO_LONG);
        checked.rejected().set(row);
      }
    }
  }

  /** Excel counts UTF-16. A unit of that takes at most three bytes, and a blob's byte two units. */
  private static boolean isTooLong(BaseVariableWidthVector values, int row, DataType type) {
    int bytes = values.getValueLength(row);
    return bytes >= CellText.LONGEST / 2
        && (bytes > 3 * CellText.LONGEST
            || requireNonNull(ValueText.of(values, type).text(row)).length() > CellText.LONGEST);
  }

  private void writeOldest() throws IOException {
    Checked oldest = waiting.remove();
    room += oldest.bytes();
    try (Batch batch = oldest.batch()) {
      sheet.write(batch, oldest.rejected(), oldest.account());
    }
  }

  @Override
  public long finish() throws IOException {
    while (!waiting.isEmpty()) {
      writeOldest();
    }
    return sheet.finish();
  }

  @Override
  public void close() throws IOException {
    waiting.forEach(checked -> checked.batch().close());
    waiting.clear();
    sheet.close();
  }
}
