package dev.waybill.files.format.parquet;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * SQL over the plain values inside a value. Two types are walked side by side, by position, as far
 * as both are nested in the same way.
 */
final class NestedSql {
  /** SQL for one plain value; null if there is nothing to do for these types. */
  interface Leaf {
    @Nullable String of(String value, DataType from, DataType to);
  }

  private NestedSql() {}

  /** The value with the member names of {@code to}, and each leaf that differs converted. */
  static String convert(String value, DataType from, DataType to, Leaf leaf) {
    return convert(value, from, to, leaf, 0);
  }

  private static String convert(String value, DataType from, DataType to, Leaf leaf, int depth) {
    if (from.equals(to)) {
      return value;
    }
    if (isLeaf(from, to)) {
      return requireNonNullElse(leaf.of(value, from, to), value);
    }
    if (from.kind() == TypeKind.STRUCT) {
      StringJoiner packed =
          new StringJoiner(", ", "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(", ") END");
      for (int i = 0; i < to.members().size(); i++) {
        Column member = to.members().get(i);
        packed.add(
            identifier(member.name())
                + " := "
                + convert(
                    member(value, i), from.members().get(i).type(), member.type(), leaf, depth));
      }
      return packed.toString();
    }
    String list =
        each(value, from, depth, convert(item(depth), element(from), element(to), leaf, depth + 1));
    return from.kind() == TypeKind.MAP ? "map_from_entries(" + list + ")" : list;
  }

  /** Whether a condition holds of some leaf; null if it applies to none. */
  static @Nullable String any(String value, DataType from, DataType to, Leaf condition) {
    return any(value, from, to, condition, 0);
  }

  private static @Nullable String any(
      String value, DataType from, DataType to, Leaf condition, int depth) {
    if (isLeaf(from, to)) {
      return condition.of(value, from, to);
    }
    if (from.kind() == TypeKind.STRUCT) {
      List<String> conditions = new ArrayList<>();
      for (int i = 0; i < to.members().size(); i++) {
        Optional.ofNullable(
                any(
                    member(value, i),
                    from.members().get(i).type(),
                    to.members().get(i).type(),
                    condition,
                    depth))
            .ifPresent(conditions::add);
      }
      return conditions.isEmpty() ? null : "(" + String.join(" OR ", conditions) + ")";
    }
    String ofItem = any(item(depth), element(from), element(to), condition, depth + 1);
    return ofItem == null ? null : "list_bool_or(" + each(value, from, depth, ofItem) + ")";
  }

  private static boolean isLeaf(DataType from, DataType to) {
    return from.kind() != to.kind() || from.members().isEmpty();
  }

  private static DataType element(DataType type) {
    return type.kind() == TypeKind.MAP ? DataType.struct(type.members()) : type.element();
  }

  private static String item(int depth) {
    return "_item" + depth;
  }

  private static String member(String struct, int index) {
    return "struct_extract_at(%s, %s)".formatted(struct, index + 1);
  }

  private static String each(String value, DataType type, int depth, String body) {
    return "list_transform(%s, lambda %s: %s)"
        .formatted(
            type.kind() == TypeKind.MAP ? "map_entries(" + value + ")" : value, item(depth), body);
  }
}
