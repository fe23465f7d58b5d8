package dev.waybill.engine.repeat;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.TypeKind;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the type to which {@code --evolve} widens a column. It stays within the type's family. */
public final class Widening {
  private static final int NARROW_DECIMAL = 18;

  private Widening() {}

  /**
   * The narrowest usual type that holds the table's values and the source's; null if none is wider.
   */
  public static @Nullable DataType of(DataType existing, DataType source) {
    if (existing.kind() == TypeKind.LIST && source.kind() == TypeKind.LIST) {
      DataType element = of(existing.element(), source.element());
      return element == null ? null : DataType.list(element);
    }
    if (holds(existing, source)) {
      return null;
    }
    return candidates(existing, source)
        .filter(wider -> !wider.equals(existing) && holds(wider, existing) && holds(wider, source))
        .findFirst()
        .orElse(null);
  }

  private static Stream<DataType> candidates(DataType existing, DataType source) {
    TypeKind kind = existing.kind();
    if (kind == TypeKind.VARCHAR) {
      return Stream.of(DataType.VARCHAR);
    }
    if (kind == TypeKind.FLOAT) {
      return Stream.of(DataType.DOUBLE);
    }
    if (kind.isInteger() || kind == TypeKind.DECIMAL) {
      int scale = Math.max(existing.scale(), source.scale());
      return Stream.of(
          DataType.INTEGER,
          DataType.BIGINT,
          DataType.decimal(Math.max(NARROW_DECIMAL, scale), scale),
          DataType.decimal(DataType.MAX_DECIMAL_PRECISION, scale));
    }
    TypeKind finer = kind == TypeKind.DATE ? TypeKind.TIMESTAMP : kind;
    return finer.hasFraction()
        ? Stream.of(DataType.of(finer), DataType.sized(finer, DataType.NANOSECONDS))
        : Stream.empty();
  }

  /** A finer time spans fewer years; the target refuses the change if an old value lies beyond. */
  private static boolean holds(DataType wide, DataType narrow) {
    if (wide.kind() == TypeKind.DOUBLE) {
      return narrow.kind().isNumber();
    }
    if (wide.kind().hasFraction()
        && (narrow.kind() == wide.kind() || narrow.kind() == TypeKind.DATE)) {
      return wide.size() >= narrow.size();
    }
    // Inferred decimals are wider than their values; those that do not fit are still refused.
    if (wide.kind() == TypeKind.DECIMAL
        && wide.size() == DataType.MAX_DECIMAL_PRECISION
        && narrow.kind() == TypeKind.DECIMAL) {
      return wide.scale() >= narrow.scale();
    }
    return Fidelity.of(narrow, wide) != Fidelity.LOSSY;
  }
}
