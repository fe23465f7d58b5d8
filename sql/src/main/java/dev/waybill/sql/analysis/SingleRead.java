package dev.waybill.sql.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.waybill.sql.DuckDb;
import org.jspecify.annotations.Nullable;

/** A query that only picks columns and rows of one place that reads files. */
public final class SingleRead {
  private final JsonNode select;

  private SingleRead(JsonNode select) {
    this.select = select;
  }

  /** Null if a SELECT of one table groups, orders or samples its rows, or has a WITH. */
  static @Nullable SingleRead of(JsonNode select) {
    boolean onlyPicks =
        QueryNames.filtersRowsAsStored(select)
            && select.path("cte_map").path("map").isEmpty()
            && select.path("group_sets").isEmpty()
            && select.path("aggregate_handling").asText().equals("STANDARD_HANDLING")
            && !select.hasNonNull("having")
            && !select.hasNonNull("qualify")
            && select
                .path("modifiers")
                .valueStream()
                .allMatch(each -> SqlTree.is(each, "LIMIT_MODIFIER"))
            && SqlTree.nodes(select, "STAR").stream()
                .noneMatch(star -> star.path("columns").asBoolean());
    return onlyPicks ? new SingleRead(select) : null;
  }

  /** Whether it gives all rows and columns as they are. */
  boolean isWhole() {
    return keepsColumns()
        && !select.hasNonNull("where_clause")
        && select.path("modifiers").isEmpty();
  }

  /** Whether it will likely stop before the last row, or give all rows as they come. */
  public boolean stopsOrStreams() {
    return !select.path("modifiers").isEmpty()
        || (!select.hasNonNull("where_clause")
            && select.path("select_list").findValues("function_name").isEmpty());
  }

  public boolean keepsColumns() {
    return isStar() && excluded().isEmpty();
  }

  /** Whether the select list is one star, which at most excludes columns. */
  private boolean isStar() {
    JsonNode star = select.path("select_list").path(0);
    return select.path("select_list").size() == 1
        && SqlTree.is(star, "STAR")
        && star.path("relation_name").asText().isEmpty()
        && star.path("replace_list").isEmpty()
        && star.path("rename_list").isEmpty()
        && star.path("qualified_exclude_list").isEmpty();
  }

  private JsonNode excluded() {
    return select.path("select_list").path(0).path("exclude_list");
  }

  /**
   * The condition of a query that gives all but one column, and picks rows at most by whether that
   * column is in a list: {@code * EXCLUDE name ... WHERE name IN (...) [IS TRUE]}. Else null.
   */
  public @Nullable String choiceBy(String column, DuckDb duckDb) {
    if (!isStar()
        || excluded().size() != 1
        || !excluded().get(0).asText().equalsIgnoreCase(column)
        || !select.path("modifiers").isEmpty()) {
      return null;
    }
    JsonNode where = select.path("where_clause");
    if (!where.isObject()) {
      return "true";
    }
    boolean isTrue =
        SqlTree.is(where, "COMPARE_NOT_DISTINCT_FROM")
            && where.at("/right/literal/text").asText().equals("true");
    JsonNode path = sought(isTrue ? where.at("/left/child") : where).path("column_names");
    return path.size() == 1 && path.get(0).asText().equalsIgnoreCase(column)
        ? SqlTree.sqlOf(where, duckDb)
        : null;
  }

  /** What an IN looks for; a missing node for anything else. */
  private static JsonNode sought(JsonNode in) {
    JsonNode operand =
        SqlTree.is(in, "COMPARE_IN")
            ? in.at("/children/0")
            : SqlTree.is(in, "SUBQUERY") ? in.path("child") : MissingNode.getInstance();
    // As a list of one, a NULL is found too.
    return operand.path("function_name").asText().equals("list_value")
            && operand.path("arguments").size() == 1
        ? operand.at("/arguments/0/expression")
        : operand;
  }
}
