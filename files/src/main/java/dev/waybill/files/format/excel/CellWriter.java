package dev.waybill.files.format.excel;

import dev.waybill.api.Texts;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.excel.Cell.Kind;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnWriter;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import java.time.Duration;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.jspecify.annotations.Nullable;

/** Writes the cells of one column into one vector. The last row may be written again. */
final class CellWriter {
  /** Two hundred years: a vector counts a duration's time in 64 bits of nanoseconds. */
  private static final Duration LONGEST_DURATION = Duration.ofDays(73_000);

  private final SheetColumn column;
  private final FieldVector vector;
  private final @Nullable ColumnWriter text;
  private final boolean keepsNoise;
  private String reason = "";

  CellWriter(SheetColumn.Plan plan, FieldVector vector) {
    this.column = plan.source();
    this.vector = vector;
    ColumnPlan textPlan = plan.text();
    text = textPlan == null ? null : textPlan.writer(vector);
    keepsNoise = plan.column().type().kind() == TypeKind.DOUBLE;
  }

  Outcome write(int row, @Nullable Cell cell) {
    if (cell != null && cell.kind() == Kind.UNCALCULATED) {
      reason =
          "the formula in column "
              + Cell.letters(cell.column())
              + " was saved without its result; open the workbook in a spreadsheet program,"
              + " recalculate it and save it";
      return Outcome.REFUSED;
    }
    if (cell == null || column.isNull(cell)) {
      if (text == null) {
        vector.setNull(row);
      } else {
        text.writeNull(row);
      }
      return Outcome.WRITTEN;
    }
    if (column.isUnforeseen(cell)) {
      return Outcome.MISLED;
    }
    if (text == null) {
      return writeDuration(row, cell.text());
    }
    Cell value = keepsNoise ? cell.stored() : cell;
    Outcome outcome =
        SheetColumn.isFreeText(cell)
            ? text.write(row, value.bytes(), value.from(), value.to())
            : text.writeCanonical(row, value.bytes(), value.from(), value.to());
    if (outcome == Outcome.REFUSED) {
      reason = text.reason();
    }
    return outcome;
  }

  private Outcome writeDuration(int row, String clock) {
    Duration duration =
        Duration.parse(clock.replaceFirst("^(-?)(\\d+):(\\d+):?(.*)", "$1PT$2H$3M0$4S"));
    if (duration.abs().compareTo(LONGEST_DURATION) > 0) {
      reason = Texts.quote(clock) + " is too long for INTERVAL; name another type with --type";
      return Outcome.REFUSED;
    }
    ((IntervalMonthDayNanoVector) vector).setSafe(row, 0, 0, duration.toNanos());
    return Outcome.WRITTEN;
  }

  /** The last refused value, what is wrong with it and a remedy. */
  String reason() {
    return reason;
  }

  void finish(int rows) {
    if (text == null) {
      vector.setValueCount(rows);
    } else {
      text.finish(rows);
    }
  }
}
