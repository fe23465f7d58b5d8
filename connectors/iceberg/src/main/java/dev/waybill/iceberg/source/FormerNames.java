package dev.waybill.iceberg.source;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The names that a table's columns have had, by which they are found in a file without field ids if
 * the table has no name mapping.
 */
final class FormerNames {
  private final Map<Integer, Set<String>> names = new HashMap<>();
  private @Nullable String reused;

  FormerNames(Table table) {
    Map<String, Integer> bearers = new HashMap<>();
    for (Schema schema : table.schemas().values()) {
      Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
      for (NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
        names.computeIfAbsent(field.fieldId(), id -> new LinkedHashSet<>()).add(field.name());
        Integer other =
            bearers.put(parents.get(field.fieldId()) + "." + field.name(), field.fieldId());
        if (other != null && other != field.fieldId()) {
          reused = field.name();
        }
      }
    }
  }

  List<String> of(NestedField field) {
    return List.copyOf(names.getOrDefault(field.fieldId(), Set.of(field.name())));
  }

  /** A name that has meant two columns, so that names alone do not tell them apart; or null. */
  @Nullable String reused() {
    return reused;
  }
}
