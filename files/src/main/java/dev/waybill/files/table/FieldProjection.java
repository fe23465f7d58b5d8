package dev.waybill.files.table;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** SQL that reads stored values as the columns that a table has at some version. */
public final class FieldProjection {
  private final SparkCalendar calendar;

  FieldProjection(SparkCalendar calendar) {
    this.calendar = calendar;
  }

  /**
   * The value of a field among stored ones.
   *
   * @param position the field's among its siblings
   * @param access gives the SQL of the stored field at an index
   */
  public static String of(
      TableField field, int position, List<StoredField> stored, IntFunction<String> access) {
    return new FieldProjection(SparkCalendar.GREGORIAN).of(field, position, stored, access, 0);
  }

  String of(
      TableField field,
      int position,
      List<StoredField> stored,
      IntFunction<String> access,
      int depth) {
    int index = find(field, position, stored);
    return index < 0
        ? field.cast(field.initial() == null ? "NULL" : literal(field.initial()))
        : value(field, stored.get(index), access.apply(index), depth);
  }

  private static int find(TableField field, int position, List<StoredField> stored) {
    boolean byId = field.id() != null && stored.stream().anyMatch(each -> each.id() != null);
    if (!byId && field.storedNames() == null) {
      return position < stored.size() ? position : -1;
    }
    return IntStream.range(0, stored.size())
        .filter(
            i ->
                byId
                    ? Objects.equals(field.id(), stored.get(i).id())
                    : field.mayBe(stored.get(i).name(), null) || isSpelled(field, stored.get(i)))
        .boxed()
        .min(Comparator.comparing(i -> !isSpelled(field, stored.get(i))))
        .orElse(-1);
  }

  private static boolean isSpelled(TableField field, StoredField stored) {
    return field.storedNames() != null && field.storedNames().contains(stored.spelling());
  }

  private String value(TableField field, StoredField stored, String input, int depth) {
    TypeKind kind = field.type().kind();
    if (isSame(field, stored)) {
      return input;
    }
    if (kind != stored.type().kind() || field.children().isEmpty()) {
      TypeKind from = stored.type().kind();
      String value =
          calendar.shifts(from, kind) ? calendar.shifted(input, from, field.name()) : input;
      return kind == TypeKind.VARIANT && from == TypeKind.STRUCT
          ? variant(field, stored, input)
          : field.cast(reinterpreted(value, from, kind));
    }
    // A cast would match a struct's members by name.
    String item = "_item" + depth;
    List<TableField> children = field.children();
    if (kind == TypeKind.LIST) {
      return "list_transform(%s, lambda %s: %s)"
          .formatted(input, item, inner(field, stored, 0, item, depth));
    }
    if (kind == TypeKind.MAP) {
      return "map_from_entries(list_transform(map_entries(%s), lambda %s: struct_pack(key := %s, value := %s)))"
          .formatted(
              input,
              item,
              inner(field, stored, 0, member(item, 0), depth),
              inner(field, stored, 1, member(item, 1), depth));
    }
    return IntStream.range(0, children.size())
        .mapToObj(
            i ->
                identifier(children.get(i).name())
                    + " := "
                    + of(children.get(i), i, stored.children(), at -> member(input, at), depth))
        .collect(joining(", ", "CASE WHEN " + input + " IS NOT NULL THEN struct_pack(", ") END"));
  }

  private boolean isSame(TableField field, StoredField stored) {
    List<TableField> children = field.children();
    return DuckDbSql.type(field.type()).equals(DuckDbSql.type(stored.type()))
        && !calendar.shifts(stored.type().kind(), field.type().kind())
        && IntStream.range(0, children.size())
            .allMatch(
                i ->
                    (field.type().kind() != TypeKind.STRUCT
                            || find(children.get(i), i, stored.children()) == i)
                        && isSame(children.get(i), stored.children().get(i)));
  }

  /**
   * The table, not the file, says what a value means: Spark stores instants without saying that
   * they are in UTC, and old writers text as bytes. A cast would apply a zone, or add escapes.
   */
  private static String reinterpreted(String input, TypeKind from, TypeKind to) {
    if (from == TypeKind.TIMESTAMP && to == TypeKind.TIMESTAMPTZ) {
      return withOtherZoning(input, "make_timestamptz", to);
    }
    if (from == TypeKind.TIMESTAMPTZ && to == TypeKind.TIMESTAMP) {
      return withOtherZoning(input, "make_timestamp", to);
    }
    if (from == TypeKind.BLOB && to == TypeKind.VARCHAR) {
      return "decode(%s)".formatted(input);
    }
    return from == TypeKind.VARCHAR && to == TypeKind.BLOB ? "encode(%s)".formatted(input) : input;
  }

  /** The first writers of variants stored their two parts without saying what they are. */
  private static String variant(TableField field, StoredField stored, String input) {
    List<String> parts = stored.children().stream().map(StoredField::name).toList();
    if (!Set.copyOf(parts).equals(Set.of("metadata", "value"))) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "column %s is a variant that a file stores in shreds without marking it as one; rewrite the table with a later release of its writer"
              .formatted(Texts.quote(field.name())));
    }
    return "variant_bytes_to_variant(%s || %s)"
        .formatted(member(input, parts.indexOf("metadata")), member(input, parts.indexOf("value")));
  }

  private static String withOtherZoning(String input, String maker, TypeKind to) {
    return "CASE WHEN isfinite(%1$s) THEN %2$s(epoch_us(%1$s)) ELSE CAST(%1$s AS %3$s) END"
        .formatted(input, maker, to);
  }

  private String inner(TableField field, StoredField stored, int index, String input, int depth) {
    return value(field.children().get(index), stored.children().get(index), input, depth + 1);
  }

  private static String member(String input, int index) {
    return "struct_extract_at(%s, %s)".formatted(input, index + 1);
  }
}
