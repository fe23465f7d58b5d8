package dev.waybill.ducklake.metadata;

import dev.waybill.api.ServerUrl;
import dev.waybill.api.type.TypeKind;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which column a field of a registered file fills.
 *
 * @param fromPath whether the value is in a {@code name=value} folder, and not in the file
 */
public record NameMapping(String source, long target, boolean fromPath, List<NameMapping> children)
    implements Serializable {
  /** A table's mappings, by their ids. */
  public static Map<Long, List<NameMapping>> read(CatalogTransaction catalog, long table) {
    Map<Long, List<NameMapping>> mappings = new HashMap<>();
    Map<List<Long>, List<NameMapping>> children = new HashMap<>();
    catalog.forEach(
        row -> {
          long mapping = row.getLong(1);
          Long parent = CatalogTransaction.optionalLong(row, 3);
          List<NameMapping> siblings =
              parent == null
                  ? mappings.computeIfAbsent(mapping, id -> new ArrayList<>())
                  : children.computeIfAbsent(List.of(mapping, parent), id -> new ArrayList<>());
          siblings.add(
              new NameMapping(
                  row.getString(4),
                  row.getLong(5),
                  row.getBoolean(6),
                  children.computeIfAbsent(
                      List.of(mapping, row.getLong(2)), id -> new ArrayList<>())));
        },
        "SELECT mapping_id, column_id, parent_column, source_name, target_field_id, is_partition FROM ducklake_name_mapping JOIN ducklake_column_mapping USING (mapping_id) WHERE table_id = ? ORDER BY column_id",
        table);
    return mappings;
  }

  public static @Nullable NameMapping entry(LakeField field, @Nullable List<NameMapping> mapping) {
    return mapping == null
        ? null
        : mapping.stream().filter(each -> each.target() == field.id()).findFirst().orElse(null);
  }

  /** The {@code name=value} folders of a path, outermost first. A NULL is an empty optional. */
  public static Map<String, Optional<String>> folderValues(String path) {
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    for (String step : path.substring(0, path.lastIndexOf('/') + 1).split("/", -1)) {
      int equals = step.indexOf('=');
      if (equals > 0) {
        String value = step.substring(equals + 1);
        values.put(
            ServerUrl.decode(step.substring(0, equals)),
            value.equals("__HIVE_DEFAULT_PARTITION__")
                ? Optional.empty()
                : Optional.of(ServerUrl.decode(value)));
      }
    }
    return values;
  }

  /** A folder's value for a column. Unless that is text, DuckDB has more spellings of NULL. */
  public static Optional<String> folderValue(String path, String name, LakeField field) {
    return folderValues(path)
        .getOrDefault(name, Optional.empty())
        .filter(value -> field.type().kind() == TypeKind.VARCHAR || !value.matches("(?i)(null)?"));
  }
}
