package dev.waybill.api.type;

/** What a mapping from one type to another does to values. */
public enum Fidelity {
  /** The same type. */
  EXACT,
  /** Another type, which holds every value. */
  WIDENING,
  /** The type does not hold every value. One that would change is refused. */
  LOSSY;

  /** The fidelity of putting values of one type into another. */
  public static Fidelity of(DataType from, DataType to) {
    if (from.equals(to)) {
      return EXACT;
    }
    return holdsEvery(from, to) ? WIDENING : LOSSY;
  }

  private static boolean holdsEvery(DataType from, DataType to) {
    TypeKind source = from.kind();
    TypeKind target = to.kind();
    if (to.equals(DataType.VARCHAR)) {
      return source != TypeKind.BLOB;
    }
    if (target == TypeKind.JSON) {
      return source != TypeKind.VARCHAR && source != TypeKind.ENUM;
    }
    if (target == TypeKind.LIST && (source == TypeKind.LIST || source == TypeKind.ARRAY)) {
      return of(from.element(), to.element()) != LOSSY;
    }
    if (source.isInteger() && target.isInteger()) {
      return digits(to) > digits(from) && (isUnsigned(source) || !isUnsigned(target));
    }
    if (target == TypeKind.DECIMAL && (source.isInteger() || source == TypeKind.DECIMAL)) {
      return to.scale() >= from.scale() && digits(to) >= digits(from);
    }
    if (source == target && source == TypeKind.VARCHAR) {
      return from.size() > 0 && from.size() <= to.size();
    }
    if (source == target && source.hasFraction()) {
      // Nanosecond timestamps span fewer years than the others.
      return from.size() <= to.size()
          && (source == TypeKind.TIME || from.inNanoseconds() == to.inNanoseconds());
    }
    return source == TypeKind.FLOAT && target == TypeKind.DOUBLE;
  }

  private static boolean isUnsigned(TypeKind kind) {
    return kind.name().startsWith("U");
  }

  /** The digits before the point in the largest value of an integer or DECIMAL type. */
  private static int digits(DataType type) {
    return switch (type.kind()) {
      case TINYINT, UTINYINT -> 3;
      case SMALLINT, USMALLINT -> 5;
      case INTEGER, UINTEGER -> 10;
      case BIGINT -> 19;
      case UBIGINT -> 20;
      case HUGEINT, UHUGEINT -> 39;
      case BIGNUM -> Integer.MAX_VALUE;
      default -> type.size() - type.scale();
    };
  }
}
