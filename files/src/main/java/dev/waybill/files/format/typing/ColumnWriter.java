package dev.waybill.files.format.typing;

import dev.waybill.api.Texts;
import dev.waybill.files.format.notation.ByteText;
import org.jspecify.annotations.Nullable;

/**
 * Converts one column's values into one vector, which it grows as needed and which nothing else may
 * touch until {@link #finish}. Rows are written in order. One that is left out is NULL, and the
 * last may be written again, as when its row was rejected. Not thread-safe.
 */
public abstract sealed class ColumnWriter permits FixedWidthWriter, TextWriter {
  /** What became of a value. */
  public enum Outcome {
    WRITTEN,
    /** The row is to be rejected, for {@link #reason}. */
    REFUSED,
    /** The value would have changed the plan: throw {@code SampleMisledException}. */
    MISLED
  }

  /** The most rows that {@link #writePlain} takes at once: as many as a word has bits. */
  public static final int BLOCK = Long.SIZE;

  /** The room that a text vector needs behind its values, as short ones are copied in words. */
  public static final int TEXT_SLACK = 2 * Long.BYTES;

  final ColumnPlan plan;
  private String reason = "";
  private boolean guarded;
  private @Nullable ColumnProfile seen;
  private long numberState = -1;
  private long otherState = -1;

  ColumnWriter(ColumnPlan plan) {
    this.plan = plan;
    this.guarded = plan.guarded;
  }

  /** Writes a value. A blank one is NULL, except in a text column. */
  public abstract Outcome write(int row, byte[] bytes, int from, int to);

  /**
   * Writes the values of up to {@link #BLOCK} rows, as far as they are empty, and so NULL, or
   * plainly suit the column. The one at which it stops is for {@link #write} or {@link #writeNull}.
   *
   * @param bytes text with room for a word behind each value
   * @param slices the values' {@link Slices}: the one at {@code first}, and then every {@code step}
   * @return how many it wrote
   */
  public abstract int writePlain(
      int row, int count, byte[] bytes, long[] slices, int first, int step);

  /** Takes a row out of the last {@link #BLOCK} before {@code end}. Those behind it move up. */
  public abstract void remove(int row, int end);

  /** Writes a value of the kind that {@link ColumnProfile#observeCanonical} takes. */
  public abstract Outcome writeCanonical(int row, byte[] bytes, int from, int to);

  /** Writes a double's bits, or a timestamp's count, to a column that holds any of them. */
  public final Outcome writeBits(int row, long bits) {
    return ((FixedWidthWriter) this).put(row, bits);
  }

  public abstract void writeNull(int row);

  /** Completes the vector with this many rows. */
  public abstract void finish(int rows);

  /** The last refused value, what is wrong with it and a remedy: a rejection's reason. */
  public final String reason() {
    return reason;
  }

  final Outcome refuse(byte[] bytes, int from, int to, String why) {
    reason = Texts.quote(ByteText.excerpt(bytes, from, to)) + " " + why;
    return Outcome.REFUSED;
  }

  /** Whether some value may yet change the plan. */
  final boolean isGuarded() {
    return guarded;
  }

  /** Whether the sample, had it held this value, would have led to another reading. */
  final boolean misleads(byte[] bytes, int from, int to, boolean canonical) {
    return guarded && changesReading(bytes, from, to, canonical);
  }

  /**
   * Whether a value has called for a decision that the plan does not state: an order of day and
   * month, or that the comma in 1,500 separates thousands.
   */
  final boolean hasUnstatedDecision() {
    return seen != null
        && ((seen.times.dependsOnOrder() && !plan.profile.times.dependsOnOrder())
            || (seen.numbers.isGroupedByGuess() && !plan.profile.numbers.isGrouped()));
  }

  private boolean changesReading(byte[] bytes, int from, int to, boolean canonical) {
    if (seen == null) {
      seen = plan.profile.copy();
    }
    seen.observe(bytes, from, to, 0, canonical);
    long numbers = seen.numbers.state();
    long others = seen.times.state() << 3 | seen.state();
    if (numbers == numberState && others == otherState) {
      return false;
    }
    if (!seen.reading().equals(plan.reading)) {
      return true;
    }
    numberState = numbers;
    otherState = others;
    guarded = !seen.isFinal();
    return false;
  }
}
