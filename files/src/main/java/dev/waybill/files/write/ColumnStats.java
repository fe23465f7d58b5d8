package dev.waybill.files.write;

import dev.waybill.api.type.DataType;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one column in some rows. Null stands for unknown.
 *
 * @param values how many are not NULL
 */
public record ColumnStats(
    @Nullable Long bytes,
    @Nullable Long values,
    @Nullable Long nulls,
    @Nullable String min,
    @Nullable String max,
    @Nullable Boolean hasNan)
    implements Serializable {
  public static final ColumnStats UNKNOWN = new ColumnStats(null, null, null, null, null, null);

  /** From what Parquet states, whose count of values includes the NULLs. */
  public static ColumnStats of(
      DataType type,
      @Nullable Long bytes,
      @Nullable Long count,
      @Nullable Long nulls,
      @Nullable String min,
      @Nullable String max,
      @Nullable Boolean hasNan) {
    Long values = count == null || nulls == null || count == 0 ? null : (Long) (count - nulls);
    return new ColumnStats(
        bytes,
        values,
        values == null ? null : nulls,
        Bounds.usable(min, type),
        Bounds.usable(max, type),
        hasNan);
  }

  public boolean hasNoValues() {
    return values != null && values == 0;
  }

  /** Whether a table's statistics can be made of these. */
  public boolean isComplete() {
    return hasNoValues() || (min != null && max != null);
  }

  public ColumnStats plus(ColumnStats other, DataType type) {
    return new ColumnStats(
        sum(bytes, other.bytes),
        sum(values, other.values),
        sum(nulls, other.nulls),
        hasNoValues() ? other.min : other.hasNoValues() ? min : extreme(min, other.min, -1, type),
        hasNoValues() ? other.max : other.hasNoValues() ? max : extreme(max, other.max, 1, type),
        hasNoValues() ? other.hasNan : other.hasNoValues() ? hasNan : either(hasNan, other.hasNan));
  }

  private static @Nullable Long sum(@Nullable Long left, @Nullable Long right) {
    return left == null || right == null ? null : (Long) (left + right);
  }

  private static @Nullable String extreme(
      @Nullable String left, @Nullable String right, int sign, DataType type) {
    if (left == null || right == null) {
      return null;
    }
    return sign * Bounds.compare(left, right, type) >= 0 ? left : right;
  }

  private static @Nullable Boolean either(@Nullable Boolean left, @Nullable Boolean right) {
    if (Objects.equals(left, true) || Objects.equals(right, true)) {
      return true;
    }
    return left == null ? null : right;
  }
}
