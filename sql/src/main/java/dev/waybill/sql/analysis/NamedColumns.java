package dev.waybill.sql.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds in a query's syntax tree the names by which it can see a column. */
public final class NamedColumns {
  /** What reaches a column without its name. */
  private static final Set<String> SEES_ALL =
      Set.of("STAR", "POSITIONAL_REFERENCE", "PIVOT", "SHOW_REF", "NATURAL");

  private final Set<String> names = new TreeSet<>();
  private final Set<String> values = new HashSet<>();
  private final Set<String> tables = new HashSet<>();
  private boolean seesAll;

  private NamedColumns() {}

  /**
   * The folded names; null if leaving out any other column might change the result.
   *
   * @param tables the names that tables without an alias have
   */
  public static @Nullable Set<String> in(String query, Collection<String> tables, DuckDb duckDb) {
    JsonNode tree = SqlTree.parse(query, duckDb).root();
    if (tree == null) {
      return null;
    }
    NamedColumns found = new NamedColumns();
    tables.forEach(table -> found.tables.add(UniqueNames.fold(table)));
    found.visit(tree);
    // A table's name as a value is its whole row.
    return !found.seesAll && Collections.disjoint(found.values, found.tables) ? found.names : null;
  }

  /** The folded names in an expression, whether or not it sees other columns too. */
  static Set<String> namesIn(JsonNode expression) {
    NamedColumns found = new NamedColumns();
    found.visit(expression);
    return found.names;
  }

  private void visit(JsonNode node) {
    seesAll |=
        SEES_ALL.contains(node.path("type").asText())
            || SEES_ALL.contains(node.path("ref_type").asText())
            || !node.path("column_name_alias").isEmpty();
    if (node.has("column_name_alias")) {
      tables.add(folded(node.path("alias")));
    }
    node.path("using_columns").forEach(name -> names.add(folded(name)));
    addPath(node.path("column_names"), 0);
    if (node.has("function_name")) {
      // As in note.upper().
      addPath(node.path("qualified_name").path("path"), 1);
    }
    node.forEach(this::visit);
  }

  private void addPath(JsonNode path, int stepsAfterValue) {
    int steps = path.size() - stepsAfterValue;
    for (int i = 0; i < steps; i++) {
      names.add(folded(path.get(i)));
    }
    if (steps > 0) {
      values.add(folded(path.get(steps - 1)));
    }
  }

  private static String folded(JsonNode name) {
    return UniqueNames.fold(name.asText());
  }
}
