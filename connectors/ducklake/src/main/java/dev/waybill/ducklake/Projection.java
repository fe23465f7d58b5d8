package dev.waybill.ducklake;

import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.engine.duckdb.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** SQL that reads stored values as the columns that a table has at some snapshot. */
final class Projection {
  private Projection() {}

  /**
   * The value of a field among stored ones.
   *
   * @param mapping null to go by ids, or by position if there are none
   * @param access gives the SQL of the stored field at an index
   */
  static String of(
      Field field,
      int position,
      List<StoredField> stored,
      @Nullable List<NameMapping> mapping,
      Function<Integer, String> access) {
    NameMapping entry = entry(field, mapping);
    boolean hasIds = stored.stream().anyMatch(each -> each.id() != null);
    for (int i = 0; i < stored.size(); i++) {
      StoredField candidate = stored.get(i);
      boolean matches =
          mapping != null
              ? entry != null && fold(entry.source()).equals(fold(candidate.name()))
              : hasIds ? Objects.equals(candidate.id(), field.id()) : i == position;
      if (matches) {
        return value(field, candidate, entry == null ? null : entry.children(), access.apply(i));
      }
    }
    return field.initialSql();
  }

  static @Nullable NameMapping entry(Field field, @Nullable List<NameMapping> mapping) {
    return mapping == null
        ? null
        : mapping.stream().filter(each -> each.target() == field.id()).findFirst().orElse(null);
  }

  private static String value(
      Field field, StoredField stored, @Nullable List<NameMapping> mapping, String input) {
    DataType type = field.type();
    if (type.kind() != stored.type().kind()
        || !type.contains(part -> part.kind() == TypeKind.STRUCT)) {
      return type.equals(stored.type()) ? input : field.cast(input);
    }
    // A cast would match a struct's members by name.
    String item = "_item" + field.id();
    List<Field> children = field.children();
    if (type.kind() == TypeKind.LIST) {
      return "list_transform(%s, lambda %s: %s)"
          .formatted(input, item, inner(field, stored, mapping, 0, item));
    }
    if (type.kind() == TypeKind.MAP) {
      return "map_from_entries(list_transform(map_entries(%s), lambda %s: struct_pack(key := %s, value := %s)))"
          .formatted(
              input,
              item,
              inner(field, stored, mapping, 0, member(item, 0)),
              inner(field, stored, mapping, 1, member(item, 1)));
    }
    return IntStream.range(0, children.size())
        .mapToObj(
            i ->
                identifier(children.get(i).name())
                    + " := "
                    + of(
                        children.get(i),
                        i,
                        stored.children(),
                        mapping,
                        index -> member(input, index)))
        .collect(joining(", ", "CASE WHEN " + input + " IS NOT NULL THEN struct_pack(", ") END"));
  }

  private static String inner(
      Field field,
      StoredField stored,
      @Nullable List<NameMapping> mapping,
      int index,
      String input) {
    Field child = field.children().get(index);
    NameMapping entry = entry(child, mapping);
    return value(
        child, stored.children().get(index), entry == null ? null : entry.children(), input);
  }

  private static String member(String input, int index) {
    return "struct_extract_at(%s, %s)".formatted(input, index + 1);
  }
}
