package dev.waybill.api.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file's first row, taken for its header though it may be a row.
 *
 * @param aboveValues the positions of the words that stand above numbers, dates or truth values,
 *     and are no spelling of NULL
 */
public record AssumedHeader(Place place, List<String> cells, List<Integer> aboveValues)
    implements Serializable {
  private static final Pattern MAY_BE_A_QUANTITY =
      Pattern.compile("(?is)[-+(]?(nan|inf|infinity|\\.?\\d.*)");
  private static final Pattern TRUTH_VALUE = Pattern.compile("(?i)t|f|y|n|yes|no|on|off");

  /**
   * Refuses the file unless the row has one of the names that its columns are known to have, or a
   * word above values that cannot be a value itself.
   *
   * @param typeAt the type that the column at a position is loaded as; null if it is unknown
   */
  public void requireSure(List<String> names, IntFunction<@Nullable DataType> typeAt) {
    if (cells.stream().noneMatch(cell -> names.stream().anyMatch(cell::equalsIgnoreCase))
        && aboveValues.stream().allMatch(i -> mayHold(typeAt.apply(i), cells.get(i)))) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "%s may be a header or a row, as %s names none of the columns; say which with --header or --no-header, or in a query with header = true or header = false"
              .formatted(place, Texts.quote(String.join(", ", cells))));
    }
  }

  private static boolean mayHold(@Nullable DataType type, String word) {
    if (type == null) {
      return true;
    }
    TypeKind kind = type.kind();
    if (kind == TypeKind.BOOLEAN) {
      return TRUTH_VALUE.matcher(word).matches();
    }
    boolean quantity = kind.isNumber() || kind == TypeKind.DATE || kind.hasFraction();
    return !quantity || MAY_BE_A_QUANTITY.matcher(word).matches();
  }
}
