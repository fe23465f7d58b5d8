package dev.waybill.engine.repeat;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * How far below its cursor a load reads again.
 *
 * @param amount a number, or an interval for times; null for not at all
 * @param isDefault whether Waybill chose it. An append then shortens it, rather than remember more
 *     than {@link #MOST_ROWS}
 */
public record Overlap(@Nullable String amount, boolean isDefault) {
  static final int MOST_ROWS = 10_000;

  /**
   * The user's overlap, or else the default for the cursor's type.
   *
   * @param lookback the user's
   * @param needed whether late rows cannot be found in another way
   */
  public static Overlap of(@Nullable String lookback, boolean needed, DataType type) {
    if (lookback != null) {
      return new Overlap(lookback.equals("0") ? null : lookback, false);
    }
    TypeKind kind = type.kind();
    String usual =
        kind == TypeKind.DATE
            ? "1 day"
            : kind.hasDate() ? "1 hour" : kind.isNumber() ? "1000" : null;
    return new Overlap(needed ? usual : null, true);
  }
}
