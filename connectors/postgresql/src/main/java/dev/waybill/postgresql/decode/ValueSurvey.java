package dev.waybill.postgresql.decode;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a column's values tell that its type does not: an array's shape, a number's digits. */
public final class ValueSurvey {
  private final boolean array;
  private final boolean numeric;
  private int dimensions;
  private boolean irregular;
  private boolean anyNumber;
  private int wholeDigits;
  private int leastScale = Integer.MAX_VALUE;
  private int mostScale;
  private @Nullable String notFinite;

  /** Starts a survey of a column of arrays, of numerics, of arrays of numerics, or of neither. */
  public ValueSurvey(boolean array, boolean numeric) {
    this.array = array;
    this.numeric = numeric;
  }

  /** Shows each column of some rows to its survey. */
  public static void observe(CopyRows rows, List<ValueSurvey> surveys) {
    Fields values = new Fields();
    values.reset(rows, 0, rows.count());
    try {
      for (ValueSurvey survey : surveys) {
        values.advance();
        for (int i = 0; i < values.count; i++) {
          if (!values.isNull(i)) {
            survey.observe(values.bytes, values.starts[i], values.cursors[i]);
          }
        }
      }
    } catch (IndexOutOfBoundsException e) {
      throw CopyRows.malformed(e);
    }
  }

  private void observe(byte[] bytes, int at, int end) {
    if (array) {
      observeArray(bytes, at, end);
    } else if (numeric) {
      observeNumber(bytes, at);
    }
  }

  private void observeArray(byte[] bytes, int at, int end) {
    int given = ArrayDecoder.dimensions(bytes, at);
    if (given == 0) {
      return;
    }
    irregular |= (dimensions != 0 && given != dimensions) || !ArrayDecoder.countsFromOne(bytes, at);
    dimensions = given;
    for (int next = ArrayDecoder.firstElement(bytes, at);
        numeric && next < end;
        next = CopyRows.nextField(bytes, next)) {
      if (BigEndian.intAt(bytes, next) >= 0) {
        observeNumber(bytes, next + Integer.BYTES);
      }
    }
  }

  private void observeNumber(byte[] bytes, int at) {
    anyNumber = true;
    if (Numeric.isFinite(bytes, at)) {
      wholeDigits = Math.max(wholeDigits, Numeric.wholeDigits(bytes, at));
      leastScale = Math.min(leastScale, Numeric.scale(bytes, at));
      mostScale = Math.max(mostScale, Numeric.scale(bytes, at));
    } else if (notFinite == null) {
      notFinite = Numeric.text(bytes, at);
    }
  }

  /** Whether it is a column of numbers, and none was met. */
  public boolean lacksNumbers() {
    return numeric && !anyNumber;
  }

  /** The dimensions of the arrays, or 1 if all were empty. */
  public int dimensions() {
    return Math.max(1, dimensions);
  }

  /** Whether the arrays differ in their dimensions, or one has a lower bound other than 1. */
  public boolean isIrregular() {
    return irregular;
  }

  /** The most digits before the point. */
  public int wholeDigits() {
    return wholeDigits;
  }

  /** The most digits after the point. */
  public int scale() {
    return mostScale;
  }

  public boolean hasOneScale() {
    return leastScale >= mostScale;
  }

  /** The first NaN or infinity. */
  public @Nullable String notFinite() {
    return notFinite;
  }
}
