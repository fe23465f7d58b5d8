package dev.waybill.sql.analysis;

import static dev.waybill.api.type.UniqueNames.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.sql.DuckDb;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that a query gives to columns, at any depth and without regard to scope. It needs no
 * tables, unlike the exact {@link ColumnLineage}. All names are folded.
 */
public final class ColumnAliases {
  /** For each alias, the columns that get it. */
  private final Map<String, Set<String>> renamed = new HashMap<>();

  /** The aliases of anything but a named column. */
  private final Set<String> computed = new HashSet<>();

  private ColumnAliases() {}

  public static ColumnAliases in(String query, DuckDb duckDb) {
    return in(query, SqlTree.parse(query, duckDb).query());
  }

  static ColumnAliases in(String query, JsonNode tree) {
    ColumnAliases aliases = new ColumnAliases();
    if (tree.isMissingNode()) {
      new SqlTokens(query).possibleAliases().forEach(name -> aliases.computed.add(fold(name)));
    } else {
      SqlTree.walk(tree, aliases::visit);
    }
    return aliases;
  }

  private void visit(JsonNode node) {
    String alias = fold(node.path("alias").asText());
    JsonNode path = node.path("column_names");
    if (!alias.isEmpty() && !path.isEmpty()) {
      rename(path.get(path.size() - 1), alias);
    } else if (!alias.isEmpty() && node.has("class")) {
      computed.add(alias);
    }
    node.path("rename_list")
        .forEach(
            each -> rename(each.path("key").path("column"), fold(each.path("value").asText())));
    node.path("replace_list").forEach(each -> computed.add(fold(each.path("key").asText())));
    for (String byPosition : List.of("column_name_alias", "aliases")) {
      node.path(byPosition).forEach(name -> computed.add(fold(name.asText())));
    }
  }

  private void rename(JsonNode column, String alias) {
    if (!fold(column.asText()).equals(alias)) {
      renamed.computeIfAbsent(alias, first -> new HashSet<>()).add(fold(column.asText()));
    }
  }

  /** A column's name, and those of the columns that the query renames to it. */
  Set<String> earlierNames(String column) {
    Set<String> names = new HashSet<>();
    for (Deque<String> next = new ArrayDeque<>(List.of(fold(column))); !next.isEmpty(); ) {
      String name = next.pop();
      if (names.add(name)) {
        next.addAll(renamed.getOrDefault(name, Set.of()));
      }
    }
    return names;
  }

  /**
   * The name that a column had before all renaming; null if it is computed, or that is in doubt.
   */
  public @Nullable String origin(String column) {
    Set<String> seen = new HashSet<>();
    String name = fold(column);
    while (!computed.contains(name) && seen.add(name)) {
      Set<String> sources = renamed.getOrDefault(name, Set.of());
      if (sources.size() != 1) {
        return sources.isEmpty() ? name : null;
      }
      name = sources.iterator().next();
    }
    return null;
  }
}
