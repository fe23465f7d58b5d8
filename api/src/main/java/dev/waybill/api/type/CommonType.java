package dev.waybill.api.type;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one type for a column that has two: in two files, or in a table and its source. */
public final class CommonType {
  /** The type of a column that its file says holds nothing but NULL. It fits any other. */
  public static final DataType ONLY_NULL = DataType.enumOf(List.of());

  private static final List<DataType> WIDER_NUMBERS =
      List.of(DataType.SMALLINT, DataType.INTEGER, DataType.BIGINT);

  private static final int NARROW_DECIMAL = 18;

  private CommonType() {}

  /** The type with text in place of {@link #ONLY_NULL}. */
  public static DataType settled(DataType type) {
    return type.equals(ONLY_NULL) ? DataType.VARCHAR : type.mapMembers(CommonType::settled);
  }

  /**
   * A type for the values of both, or null if they are of different kinds. Where no type holds all
   * of both, as for BIGINT and DOUBLE, it is the one that holds the usual values; see {@link
   * DataType#holds}.
   */
  public static @Nullable DataType of(DataType a, DataType b) {
    if (a.equals(b) || b.equals(ONLY_NULL)) {
      return a;
    }
    if (a.equals(ONLY_NULL)) {
      return b;
    }
    if (isList(a) && isList(b)) {
      DataType element = of(a.element(), b.element());
      return element == null ? null : DataType.list(element);
    }
    if (a.kind() == b.kind() && (a.kind() == TypeKind.STRUCT || a.kind() == TypeKind.MAP)) {
      return ofMembers(a, b);
    }
    if (a.kind().isNumber() && b.kind().isNumber()) {
      return ofNumbers(a, b);
    }
    if (a.kind() == b.kind() && a.kind().hasFraction()) {
      return a.size() > b.size() ? a : b;
    }
    return givesWay(a, b) ? b : givesWay(b, a) ? a : null;
  }

  private static boolean givesWay(DataType narrow, DataType wide) {
    return (narrow.kind() == TypeKind.DATE && wide.kind() == TypeKind.TIMESTAMP)
        || (wide.equals(DataType.VARCHAR)
            && (narrow.kind() == TypeKind.JSON || narrow.kind() == TypeKind.UUID));
  }

  private static @Nullable DataType ofMembers(DataType a, DataType b) {
    Map<String, Column> members = byName(a);
    for (Column member : b.members()) {
      Column known = members.getOrDefault(UniqueNames.fold(member.name()), member);
      DataType type = of(known.type(), member.type());
      if (type == null) {
        return null;
      }
      members.put(UniqueNames.fold(member.name()), known.withType(type));
    }
    return new DataType(a.kind(), 0, 0, List.copyOf(members.values()), List.of());
  }

  private static @Nullable DataType ofNumbers(DataType a, DataType b) {
    if (a.kind().isFloatingPoint() || b.kind().isFloatingPoint()) {
      // A DOUBLE does not hold 0.1, and a DECIMAL not 1e300.
      return a.kind() == TypeKind.DECIMAL || b.kind() == TypeKind.DECIMAL ? null : DataType.DOUBLE;
    }
    int scale = Math.max(a.scale(), b.scale());
    Stream<DataType> decimals =
        IntStream.rangeClosed(Math.max(1, scale), DataType.MAX_DECIMAL_PRECISION)
            .mapToObj(precision -> DataType.decimal(precision, scale));
    return Stream.of(Stream.of(a, b), WIDER_NUMBERS.stream(), decimals)
        .flatMap(candidates -> candidates)
        .filter(candidate -> candidate.holds(a) && candidate.holds(b))
        .findFirst()
        .orElse(DataType.decimal(DataType.MAX_DECIMAL_PRECISION, scale));
  }

  private static Map<String, Column> byName(DataType type) {
    Map<String, Column> members = new LinkedHashMap<>();
    type.members().forEach(member -> members.put(UniqueNames.fold(member.name()), member));
    return members;
  }

  private static boolean isList(DataType type) {
    return type.kind() == TypeKind.LIST || type.kind() == TypeKind.ARRAY;
  }

  /**
   * The type to which {@code --evolve} widens a column: the narrowest usual one of its family that
   * holds the table's values and the source's. A struct gains members at its end. Where the result
   * does not {@linkplain DataType#holds hold} the old type, the stored values must be looked at.
   *
   * @param toText whether values of two families may become text
   * @return null if none is wider
   */
  public static @Nullable DataType widened(DataType existing, DataType source, boolean toText) {
    if (existing.kind().isNested()) {
      DataType wider = widenedMembers(existing, source, toText);
      return wider.equals(existing) ? null : wider;
    }
    if (existing.kind() == TypeKind.ENUM && source.kind() == TypeKind.ENUM) {
      List<String> labels =
          Stream.concat(existing.labels().stream(), source.labels().stream()).distinct().toList();
      // The source's order is that in which its labels sort.
      return labels.equals(existing.labels())
          ? null
          : source.labels().containsAll(labels) ? source : DataType.enumOf(labels);
    }
    if (holdsUsual(existing, source)) {
      return null;
    }
    return widerTypes(existing, source)
        .filter(
            wider ->
                !wider.equals(existing) && holdsUsual(wider, existing) && holdsUsual(wider, source))
        .findFirst()
        .orElse(toText && needsText(existing, source) ? DataType.VARCHAR : null);
  }

  private static DataType widenedMembers(DataType existing, DataType source, boolean toText) {
    if (existing.kind() != source.kind() || existing.kind() == TypeKind.UNION) {
      return existing;
    }
    Map<String, Column> members = byName(existing);
    for (Column member : source.members()) {
      members.merge(
          UniqueNames.fold(member.name()),
          member.withType(settled(member.type())),
          (old, next) ->
              old.withType(
                  requireNonNullElse(widened(old.type(), next.type(), toText), old.type())));
    }
    return new DataType(
        existing.kind(), existing.size(), 0, List.copyOf(members.values()), List.of());
  }

  /**
   * Not for bytes, which are no text, nor for two types of one kind, where one value is at fault.
   */
  private static boolean needsText(DataType existing, DataType source) {
    return existing.kind() != source.kind()
        && !(existing.kind().hasDate() && source.kind().hasDate())
        && Stream.of(existing, source)
            .map(DataType::kind)
            .noneMatch(kind -> kind == TypeKind.BLOB || kind == TypeKind.GEOMETRY);
  }

  private static Stream<DataType> widerTypes(DataType existing, DataType source) {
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
          DataType.decimal(DataType.MAX_DECIMAL_PRECISION, scale),
          source.kind().isFloatingPoint() ? DataType.DOUBLE : existing);
    }
    if (kind == TypeKind.DATE && source.kind() == TypeKind.TIMESTAMPTZ) {
      return Stream.of(source);
    }
    TypeKind finer = kind == TypeKind.DATE ? TypeKind.TIMESTAMP : kind;
    return finer.hasFraction()
        ? Stream.of(DataType.of(finer), DataType.sized(finer, DataType.NANOSECONDS))
        : Stream.empty();
  }

  /**
   * As {@link DataType#holds}, but for rare values, which are refused one by one. A finer time, for
   * one, spans fewer years.
   */
  private static boolean holdsUsual(DataType wide, DataType narrow) {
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
    return wide.holds(narrow);
  }
}
