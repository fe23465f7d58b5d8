package dev.waybill.api.type;

/** Compares the sets of values that types hold. */
final class TypeRanges {
  private TypeRanges() {}

  static boolean holds(DataType to, DataType from) {
    if (from.equals(to) || from.equals(CommonType.ONLY_NULL)) {
      return true;
    }
    TypeKind source = from.kind();
    TypeKind target = to.kind();
    if (to.equals(DataType.VARCHAR)) {
      return source != TypeKind.BLOB;
    }
    if (target == TypeKind.JSON) {
      return source != TypeKind.VARCHAR && source != TypeKind.ENUM;
    }
    if (target == TypeKind.LIST && (source == TypeKind.LIST || source == TypeKind.ARRAY)) {
      return holds(to.element(), from.element());
    }
    if (source == target && (source == TypeKind.STRUCT || source == TypeKind.MAP)) {
      return from.members().stream().allMatch(member -> holdsMember(to, member));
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

  private static boolean holdsMember(DataType to, Column member) {
    String name = UniqueNames.fold(member.name());
    return to.members().stream()
        .anyMatch(
            own -> UniqueNames.fold(own.name()).equals(name) && holds(own.type(), member.type()));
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
