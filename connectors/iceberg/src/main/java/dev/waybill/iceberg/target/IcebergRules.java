package dev.waybill.iceberg.target;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.sql.RowRule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What an Iceberg column demands of a value beyond its type and NOT NULL. */
final class IcebergRules {
  private static final String SET_ASIDE = ", or set the row aside with --rejects";

  private IcebergRules() {}

  static List<RowRule> of(NestedField column) {
    String name = column.name();
    String value = identifier(name);
    List<RowRule> rules = new ArrayList<>();
    String filled =
        inside(column, value, (member, item) -> member.isRequired() ? item + " IS NOT NULL" : null);
    if (filled != null) {
      rules.add(
          new RowRule(
              name,
              filled,
              "has a NULL where the column requires a value; supply one" + SET_ASIDE));
    }
    String finite =
        column.type().isNestedType()
            ? inside(column, value, IcebergRules::finite)
            : finite(column, value);
    if (finite != null) {
      rules.add(
          new RowRule(
              name,
              finite,
              "is beyond Iceberg's times, which have no infinity and no 24:00; change it in --select"
                  + SET_ASIDE));
    }
    return rules;
  }

  private static @Nullable String finite(NestedField field, String value) {
    return switch (field.type().typeId()) {
      case DATE, TIMESTAMP -> "coalesce(isfinite(%s), true)".formatted(value);
      // DuckDB has no isfinite for those with a zone.
      case TIMESTAMP_NANO ->
          "coalesce(%1$s > '-infinity' AND %1$s < 'infinity', true)".formatted(value);
      case TIME -> "coalesce(%s < TIME '24:00:00', true)".formatted(value);
      default -> null;
    };
  }

  /** The condition that a test holds for the members at any depth; null if none is tested. */
  private static @Nullable String inside(
      NestedField field, String value, BiFunction<NestedField, String, @Nullable String> test) {
    Type type = field.type();
    List<NestedField> members = IcebergTypes.members(type);
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      NestedField member = members.get(i);
      String item =
          type.isStructType()
              ? "struct_extract_at(%s, %s)".formatted(value, i + 1)
              : "_item" + member.fieldId();
      String list =
          type.isListType() ? value : (i == 0 ? "map_keys(" : "map_values(") + value + ")";
      for (String condition : Arrays.asList(test.apply(member, item), inside(member, item, test))) {
        if (condition != null) {
          conditions.add(
              type.isStructType()
                  ? condition
                  : "len(list_filter(%s, lambda %s: NOT (%s))) = 0"
                      .formatted(list, item, condition));
        }
      }
    }
    return conditions.isEmpty()
        ? null
        : "(%s IS NULL OR (%s))".formatted(value, String.join(" AND ", conditions));
  }
}
