package dev.waybill.engine.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.ColumnLineage;
import dev.waybill.sql.analysis.InputColumn;
import dev.waybill.sql.analysis.SqlText;
import dev.waybill.sql.analysis.SqlTree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a source which existing column each of its own goes to, so that text is read straight into
 * that type, and text for a text column keeps its spelling. Any other column that {@code --select}
 * or {@code --where} computes with is left to inference.
 */
final class TargetTypeHints {
  // All by folded names.
  private final Map<String, DataType> existing = new HashMap<>();
  private final Map<String, DataType> hints = new HashMap<>();
  private final Map<String, String> aliases = new HashMap<>();
  private final Map<String, DataType> structs = new HashMap<>();
  private final Set<String> computedWith = new HashSet<>();

  private TargetTypeHints() {}

  /**
   * @param duckDb is started only for a select list
   * @param sourceColumns are asked for only if the select list picks members of structs, columns
   *     without naming them, or values for a text column
   */
  static Map<String, DataType> of(
      @Nullable ExistingTable table,
      @Nullable String select,
      @Nullable String where,
      Supplier<DuckDb> duckDb,
      Function<Evidence, List<Column>> sourceColumns) {
    if (table == null) {
      return Map.of();
    }
    TargetTypeHints found = new TargetTypeHints();
    for (ExistingColumn column : table.columns()) {
      if (column.type() != null) {
        found.existing.put(UniqueNames.fold(column.name()), column.type());
      }
    }
    if (select == null) {
      found.hints.putAll(found.existing);
    } else {
      found.addSelected(select, duckDb.get(), sourceColumns);
    }
    if (where != null) {
      found.addWords(where);
    }
    Map<String, DataType> hints = found.hints;
    for (String name : found.computedWith) {
      hints.computeIfPresent(name, (column, type) -> isText(type) ? DataType.VARCHAR : null);
    }
    found.structs.forEach(hints::putIfAbsent);
    // Only their spelling tells which columns were made for keys that differ in letter case.
    for (ExistingColumn column : table.columns()) {
      DataType type = hints.remove(UniqueNames.fold(column.name()));
      if (type != null) {
        hints.put(column.name(), type);
      }
    }
    return hints;
  }

  /** For SQL that may be in the dialect of a source database, any word may be a column. */
  private void addWords(String sql) {
    SqlText.words(sql).forEach(word -> computedWith.add(UniqueNames.fold(word)));
  }

  private void addSelected(
      String select, DuckDb duckDb, Function<Evidence, List<Column>> sourceColumns) {
    SqlTree tree = SqlTree.parse("SELECT " + select + "\nFROM unnamed_subquery", duckDb);
    JsonNode root = tree.root();
    if (root == null) {
      hints.putAll(existing);
      addWords(select);
      return;
    }
    JsonNode query = root.path("statements").path(0).path("node");
    addComputed(query.path("modifiers"));
    boolean unnamed = tree.hasColumnsCall() || tree.hasNode("POSITIONAL_REFERENCE");
    for (JsonNode item : query.path("select_list")) {
      unnamed |= mayPickText(item, item.path("alias"));
      for (JsonNode replacement : item.path("replace_list")) {
        unnamed |= mayPickText(replacement.path("value"), replacement.path("key"));
      }
      unnamed |= picksMembers(item);
      if (item.path("class").asText().equals("STAR") && !item.path("columns").asBoolean()) {
        addStar(item);
      } else {
        addItem(item, folded(item.path("alias")));
        unnamed |= item.findValues("arguments").stream().anyMatch(TargetTypeHints::filtersStar);
      }
    }
    if (unnamed && existing.values().stream().anyMatch(TargetTypeHints::isText)) {
      addTraced(select, sourceColumns.apply(Evidence.SAMPLE), duckDb);
      if (!structs.isEmpty()) {
        // A struct that is asked for gets no more members or wider types later.
        structs.clear();
        addTraced(select, sourceColumns.apply(Evidence.EVERYTHING), duckDb);
      }
    }
  }

  /** As in {@code coalesce(a, b) AS c}, for a text column. */
  private boolean mayPickText(JsonNode expression, JsonNode alias) {
    return isText(existing.get(folded(alias)))
        && !Set.of("COLUMN_REF", "CONSTANT", "CAST").contains(expression.path("class").asText());
  }

  /** As in {@code s.a}, {@code s['a']}, {@code (s).a}, {@code s.*} and {@code unnest(s)}. */
  private static boolean picksMembers(JsonNode item) {
    return item.path("column_names").size() > 1
        || item.path("type").asText().equals("STRUCT_EXTRACT")
        || (item.path("type").asText().equals("ARRAY_EXTRACT")
            && item.at("/children/1/literal/kind").asText().equals("STRING"))
        || !item.path("relation_name").asText().isEmpty()
        || Set.of("unnest", "struct_extract").contains(folded(item.path("function_name")));
  }

  /** As in {@code * LIKE 'a%'}. */
  private static boolean filtersStar(JsonNode arguments) {
    return arguments.size() > 1 && arguments.at("/0/expression/class").asText().equals("STAR");
  }

  private void addStar(JsonNode star) {
    Set<String> passed = new HashSet<>(existing.keySet());
    for (JsonNode rename : star.path("rename_list")) {
      String column = folded(rename.path("key").path("column"));
      passed.remove(column);
      pass(column, folded(rename.path("value")));
    }
    passed.forEach(column -> pass(column, column));
    star.path("exclude_list").forEach(column -> computedWith.add(folded(column)));
    for (JsonNode replacement : star.path("replace_list")) {
      computedWith.add(folded(replacement.path("key")));
      addItem(replacement.path("value"), folded(replacement.path("key")));
    }
  }

  private void addItem(JsonNode expression, String alias) {
    JsonNode path = expression.path("column_names");
    // A longer path names a member of a struct.
    if (path.size() != 1) {
      addComputed(expression);
      return;
    }
    String column = folded(path.get(0));
    String output = alias.isEmpty() ? column : alias;
    pass(column, output);
    // Where the source has no such column, it is an earlier item's alias.
    String aliased = aliases.get(column);
    if (aliased != null && isText(existing.get(output))) {
      pass(aliased, output);
    }
    aliases.put(output, aliased == null ? column : aliased);
  }

  private void addComputed(JsonNode node) {
    node.path("column_names").forEach(name -> computedWith.add(folded(name)));
    // As in note.upper().
    JsonNode function = node.path("qualified_name").path("path");
    if (function.size() > 1) {
      computedWith.add(folded(function.get(0)));
    }
    node.forEach(this::addComputed);
  }

  /** Finds by DuckDB's plan what reaches the text columns. */
  private void addTraced(String select, List<Column> columns, DuckDb duckDb) {
    Function<String, String> over =
        rows -> "SELECT %s\nFROM %s".formatted(select, DuckDbSql.enclose(rows));
    ColumnLineage lineage =
        columns.isEmpty()
            ? null
            : ColumnLineage.of(List.of(columns), inputs -> over.apply(inputs.get(0)), duckDb);
    if (lineage == null) {
      return;
    }
    List<Column> outputs =
        duckDb.describe(over.apply(new BatchShape(columns, false, false).emptyQuery()));
    for (int i = 0; i < outputs.size(); i++) {
      String output = UniqueNames.fold(outputs.get(i).name());
      for (InputColumn input : lineage.outputs().get(i)) {
        if (!isText(existing.get(output)) || (input.isMember() && lineage.picksFrom(input))) {
          continue;
        }
        String column = UniqueNames.fold(input.column().name());
        if (!input.isMember()) {
          pass(column, output);
        } else if (!isText(input.type())) {
          structs.put(column, input.asTextIn(structs.getOrDefault(column, input.column().type())));
        }
      }
    }
  }

  /** A column that goes to several is text if any of them is. */
  private void pass(String column, String output) {
    DataType type = existing.get(output);
    if (type != null) {
      hints.merge(column, type, (earlier, later) -> isText(earlier) ? earlier : later);
    }
  }

  private static boolean isText(@Nullable DataType type) {
    return type != null && type.kind() == TypeKind.VARCHAR;
  }

  private static String folded(JsonNode name) {
    return UniqueNames.fold(name.asText());
  }
}
