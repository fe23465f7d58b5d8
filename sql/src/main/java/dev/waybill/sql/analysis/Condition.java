package dev.waybill.sql.analysis;

import static dev.waybill.api.type.UniqueNames.fold;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's condition on the rows of one table, or a part of one. */
public final class Condition {
  /** What sees more than the columns that it names. */
  private static final Set<String> SEES_MORE = Set.of("SUBQUERY", "STAR", "POSITIONAL_REFERENCE");

  /** Functions and keywords that may answer differently each time, and the name of a whole row. */
  private static final Pattern UNSTABLE =
      Pattern.compile(
          "random|setseed|uuid(v\\d)?|gen_random_uuid|nextval|currval|setval|now|today|current_\\w+"
              + "|get_current_\\w+|localtime(stamp)?|transaction_timestamp|unnamed_subquery");

  private final JsonNode node;

  private Condition(JsonNode node) {
    this.node = node;
  }

  /** The conditions that must all be true for this one to be. None if it cannot be parsed. */
  public static List<Condition> conjuncts(String condition, DuckDb duckDb) {
    JsonNode query =
        SqlTree.parse("SELECT 1 WHERE " + DuckDbSql.enclose(condition), duckDb).query();
    JsonNode where = query.path("where_clause");
    return where.isObject() ? new Condition(where).conjuncts() : List.of();
  }

  /** The WHERE of a SELECT, without the table's name before its columns; null if it has none. */
  static @Nullable Condition whereOf(JsonNode select, String table) {
    JsonNode where = select.path("where_clause").deepCopy();
    unqualify(where, fold(table));
    return where.isObject() ? new Condition(where) : null;
  }

  private static void unqualify(JsonNode node, String table) {
    JsonNode path = node.path("column_names");
    if (path.size() > 1 && fold(path.get(0).asText()).equals(table)) {
      ((ArrayNode) path).remove(0);
    }
    // In a subquery the name may be another table's.
    if (!SqlTree.is(node, "SUBQUERY")) {
      node.forEach(child -> unqualify(child, table));
    }
  }

  JsonNode node() {
    return node;
  }

  List<Condition> conjuncts() {
    return SqlTree.is(node, "CONJUNCTION_AND")
        ? node.path("children")
            .valueStream()
            .flatMap(child -> new Condition(child).conjuncts().stream())
            .toList()
        : List.of(this);
  }

  /** The folded names by which it may see a column. */
  public Set<String> names() {
    return NamedColumns.namesIn(node);
  }

  /**
   * Whether rows that are equal in the columns that it names always get the same answer.
   *
   * @param columns folded names that are known to mean columns, whatever else they may mean
   */
  public boolean dependsOnlyOnItsColumns(Set<String> columns) {
    return SEES_MORE.stream().allMatch(type -> SqlTree.nodes(node, type).isEmpty())
        && node.findValuesAsText("function_name").stream()
            .noneMatch(name -> UNSTABLE.matcher(fold(name)).matches())
        && names().stream()
            .noneMatch(name -> !columns.contains(name) && UNSTABLE.matcher(name).matches());
  }

  /**
   * Whether every system finds it true where DuckDB does: it compares bare columns, and text only
   * for being equal.
   */
  public boolean isPortable(Set<String> textColumns) {
    String type = node.path("type").asText();
    Stream<JsonNode> operands =
        Stream.concat(node.valueStream(), node.path("children").valueStream());
    boolean isBare =
        operands.filter(operand -> SqlTree.is(operand, "COLUMN_REF")).count()
            == SqlTree.nodes(node, "COLUMN_REF").size();
    boolean takesAnyText =
        Set.of("COMPARE_EQUAL", "COMPARE_IN").contains(type) || type.endsWith("_NULL");
    return isBare
        && (takesAnyText
            || (type.startsWith("COMPARE_") && Collections.disjoint(names(), textColumns)));
  }

  /** Null in the rare case that DuckDB cannot spell it faithfully. */
  public @Nullable String sql(DuckDb duckDb) {
    return SqlTree.sqlOf(node, duckDb);
  }
}
