package dev.waybill.sql.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A user's SQL as DuckDB itself understands it, in DuckDB's JSON.
 *
 * @param errorType the kind of error that left it without a tree; empty if there was none
 */
public record SqlTree(String json, String errorType, String errorMessage) {
  /** Stands for the empty text that DuckDB gives if a constant, such as a BIT, is not UTF-8. */
  private static final String UNWRITABLE =
      "{\"error\":true,\"error_type\":\"not implemented\",\"error_message\":\"a constant has no JSON\"}";

  /** The syntax tree of a query. Nothing that it names has to exist. */
  public static SqlTree parse(String query, DuckDb duckDb) {
    return ask("json_serialize_sql(%s)".formatted(DuckDbSql.literal(query)), duckDb);
  }

  /**
   * The plan of a statement before it is optimised: with names and stars resolved, and with views,
   * macros and generated columns written out. Fields that are empty, zero or false may be missing.
   */
  public static SqlTree plan(String statement, DuckDb duckDb) {
    String call =
        "json_serialize_plan(%s, skip_default := true, skip_empty := true)"
            .formatted(DuckDbSql.literal(statement));
    SqlTree plan = ask(call, duckDb);
    return plan.errorMessage.contains("does not support serialization")
        ? Objects.requireNonNullElse(EmptyViews.with(duckDb, other -> ask(call, other)), plan)
        : plan;
  }

  private static SqlTree ask(String call, DuckDb duckDb) {
    return duckDb
        .query(
            "SELECT CAST(tree AS VARCHAR), coalesce(tree ->> 'error_type', ''), coalesce(tree ->> 'error_message', '') FROM (SELECT coalesce(nullif(CAST(%s AS VARCHAR), ''), %s) AS tree)"
                .formatted(call, DuckDbSql.literal(UNWRITABLE)),
            row -> new SqlTree(row.getString(1), row.getString(2), row.getString(3)))
        .get(0);
  }

  public boolean failed() {
    return !errorType.isEmpty();
  }

  /** Whether the SQL was understood. Some has no tree even so, such as a PIVOT without a list. */
  public boolean isValid() {
    return !failed() || errorType.equals("not implemented");
  }

  /** Whether any node is of this type. Quicker than {@link #root}, as it builds no nodes. */
  public boolean hasNode(String type) {
    // Within the user's own names and texts, quotes are escaped.
    return json.contains("\"type\":\"" + type + "\"");
  }

  /** Whether a row's result may depend on other rows, through a window function. */
  public boolean hasWindow() {
    return json.contains("\"class\":\"WINDOW\"");
  }

  /** Whether one more column in the input might change a query's other columns, or its rows. */
  public boolean seesWholeRow() {
    return failed() || hasColumnsCall() || hasNode("DISTINCT_MODIFIER");
  }

  /** Whether a syntax tree has {@code COLUMNS(...)}. */
  public boolean hasColumnsCall() {
    return json.contains("\"columns\":true");
  }

  /** The nodes; null if there is no tree, or it is too deep to walk. */
  public @Nullable JsonNode root() {
    return failed() ? null : TreeJson.read(json);
  }

  /** The outermost node of a syntax tree's query; a missing node if there is not exactly one. */
  public JsonNode query() {
    JsonNode root = root();
    return root == null || root.path("statements").size() != 1
        ? MissingNode.getInstance()
        : root.path("statements").path(0).path("node");
  }

  /** The nodes of one type, at or below a node. */
  static List<JsonNode> nodes(JsonNode node, String type) {
    List<JsonNode> found = new ArrayList<>();
    walk(
        node,
        each -> {
          if (is(each, type)) {
            found.add(each);
          }
        });
    return found;
  }

  /** Visits a node and all below it. */
  static void walk(JsonNode node, Consumer<JsonNode> visitor) {
    if (node.isObject()) {
      visitor.accept(node);
    }
    node.forEach(child -> walk(child, visitor));
  }

  static boolean is(JsonNode node, String type) {
    return node.path("type").asText().equals(type);
  }

  /** The steps of a dotted name. */
  static List<String> steps(JsonNode path) {
    return path.valueStream().map(JsonNode::asText).toList();
  }

  /** An expression as DuckDB spells it; null unless that spelling parses to the same expression. */
  static @Nullable String sqlOf(JsonNode expression, DuckDb duckDb) {
    ObjectNode statement = (ObjectNode) Objects.requireNonNull(parse("SELECT 1", duckDb).root());
    ((ArrayNode) statement.at("/statements/0/node/select_list")).set(0, expression);
    String select =
        duckDb
            .query(
                "SELECT json_deserialize_sql(%s)"
                    .formatted(DuckDbSql.literal(TreeJson.write(statement))),
                row -> row.getString(1))
            .get(0);
    JsonNode parsed = parse(select, duckDb).query().path("select_list").path(0);
    return withoutPlaces(parsed).equals(withoutPlaces(expression))
        ? select.substring("SELECT ".length())
        : null;
  }

  private static JsonNode withoutPlaces(JsonNode node) {
    JsonNode copy = node.deepCopy();
    walk(
        copy,
        each -> ((ObjectNode) each).remove(List.of("query_location", "query_location_length")));
    return copy;
  }
}
