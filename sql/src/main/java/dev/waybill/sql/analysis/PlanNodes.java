package dev.waybill.sql.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.type.UniqueNames;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the nodes of DuckDB's plan, as JSON. */
final class PlanNodes {
  /** Functions that give one of the values of their first argument. */
  private static final Set<String> PICK_A_ROW =
      Set.of(
          ("min max mode first last any_value arbitrary arg_min arg_max argmin argmax min_by max_by"
                  + " arg_min_null arg_max_null lag lead first_value last_value nth_value")
              .split(" "));

  /** Functions that give one of their arguments. */
  private static final Set<String> PICK_AN_ARGUMENT = Set.of("least", "greatest", "unpivot_list");

  private PlanNodes() {}

  static String type(JsonNode node) {
    return node.path("type").asText();
  }

  static String function(JsonNode expression) {
    JsonNode path = expression.path("qname").path("path");
    return path.isEmpty()
        ? UniqueNames.fold(type(expression).replace("WINDOW_", ""))
        : path.path(path.size() - 1).asText();
  }

  static String place(JsonNode node) {
    return node.path("query_location") + "+" + node.path("query_location_length");
  }

  /** The operands of which an expression gives one unchanged. */
  static Stream<JsonNode> choices(JsonNode expression) {
    JsonNode arguments = expression.path("children");
    if (type(expression).equals("CASE_EXPR")) {
      return Stream.concat(
          expression.path("case_checks").valueStream().map(check -> check.path("then_expr")),
          Stream.of(expression.path("else_expr")));
    }
    if (type(expression).equals("OPERATOR_COALESCE")
        || PICK_AN_ARGUMENT.contains(function(expression))) {
      return arguments.valueStream();
    }
    JsonNode list = expression.path("child");
    if (type(expression).equals("BOUND_UNNEST")
        && list.path("alias").asText().startsWith("unpivot_list")) {
      return Stream.of(list);
    }
    // With a count, such as max(a, 3), they give a list.
    return PICK_A_ROW.contains(function(expression))
            && expression.path("return_type").equals(arguments.path(0).path("return_type"))
        ? Stream.of(arguments.path(0))
        : Stream.empty();
  }

  static Stream<JsonNode> operands(JsonNode comparison) {
    return Stream.concat(
        comparison.path("children").valueStream(),
        Stream.of(comparison.path("left"), comparison.path("right")));
  }
}
