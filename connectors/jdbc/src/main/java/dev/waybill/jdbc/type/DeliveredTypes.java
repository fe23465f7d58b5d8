package dev.waybill.jdbc.type;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the type in which a writer takes a column, so that the engine converts only if it must.
 */
public final class DeliveredTypes {
  private DeliveredTypes() {}

  /**
   * The source's own type if the column holds all of it in a like form, else the column's.
   *
   * @param held null for a column of numbers that no type describes
   */
  public static DataType of(DataType source, @Nullable DataType held) {
    TypeKind kind = source.kind();
    if (held == null) {
      return isNative(source) || kind == TypeKind.DECIMAL ? source : DataType.VARCHAR;
    }
    boolean nested = kind.isNested() || kind == TypeKind.VARIANT;
    if (nested) {
      return held.equals(DataType.VARCHAR) ? DataType.JSON : held;
    }
    boolean sameLayout =
        BatchLayout.carrier(source).equals(BatchLayout.carrier(held))
            || (isNative(source) && (isNative(held) || held.kind() == TypeKind.DECIMAL))
            || (kind == TypeKind.DECIMAL && held.kind() == kind);
    return sameLayout
            && Fidelity.of(source, held) != Fidelity.LOSSY
            && (held.kind() != TypeKind.JSON || kind == TypeKind.JSON)
        ? source
        : held;
  }

  private static boolean isNative(DataType type) {
    return type.kind().isInteger() && BatchLayout.carrier(type).equals(type);
  }
}
