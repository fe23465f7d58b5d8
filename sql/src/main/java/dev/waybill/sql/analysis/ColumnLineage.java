package dev.waybill.sql.analysis;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.analysis.PlanNodes.choices;
import static dev.waybill.sql.analysis.PlanNodes.function;
import static dev.waybill.sql.analysis.PlanNodes.operands;
import static dev.waybill.sql.analysis.PlanNodes.place;
import static dev.waybill.sql.analysis.PlanNodes.type;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which input columns a query passes on unchanged, and which it computes with. It follows DuckDB's
 * plan, in which each operator names the columns of those below it by their positions.
 */
public final class ColumnLineage {
  /** Functions that order their arguments, or pack them for others that may. */
  private static final Pattern ORDERS =
      Pattern.compile(
          "(arg_?)?(min|max)(_by|_null)?|least|greatest|median|quantile.*|list_value|row");

  private static final Set<String> EQUALITIES =
      Stream.of("EQUAL", "NOTEQUAL", "IN", "NOT_IN", "DISTINCT_FROM", "NOT_DISTINCT_FROM")
          .map(name -> "COMPARE_" + name)
          .collect(Collectors.toSet());

  private static final Pattern ISO_DATE = Pattern.compile("^\\d{4}-\\d\\d-\\d\\d");

  /** A plan has something whose columns are not known here. */
  private static final class UnknownPlanException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final Map<String, InputColumn> marks = new HashMap<>();
  private final Set<String> writtenCasts = new HashSet<>();
  private final Map<Integer, List<Set<InputColumn>>> commonTables = new HashMap<>();
  private final Set<InputColumn> computedWith = new HashSet<>();
  private final Set<InputColumn> picked = new HashSet<>();
  private final Set<InputColumn> ordered = new HashSet<>();
  private final Set<InputColumn> converted = new HashSet<>();
  private final List<Set<InputColumn>> equated = new ArrayList<>();
  private List<Set<InputColumn>> correlated = List.of();
  private List<Set<InputColumn>> outputs = List.of();

  private ColumnLineage() {}

  /**
   * Null if DuckDB has no plan for the query, or one that cannot be followed.
   *
   * @param query makes the query from a SELECT for each input
   */
  public static @Nullable ColumnLineage of(
      List<List<Column>> inputs, Function<List<String>, String> query, DuckDb duckDb) {
    ColumnLineage lineage = new ColumnLineage();
    String sql =
        query.apply(
            IntStream.range(0, inputs.size())
                .mapToObj(relation -> lineage.marked(relation, inputs.get(relation)))
                .toList());
    JsonNode syntax = SqlTree.parse(sql, duckDb).root();
    JsonNode plan = SqlTree.plan(sql, duckDb).root();
    if (syntax == null || plan == null) {
      return null;
    }
    lineage.findCasts(syntax);
    try {
      lineage.outputs = lineage.columns(plan.path("plans").path(0));
      return lineage;
    } catch (UnknownPlanException e) {
      return null;
    }
  }

  /** For each column of the result, the input columns whose values reach it unchanged. */
  public List<Set<InputColumn>> outputs() {
    return outputs;
  }

  /** Whether the query's meaning depends on the column's type: it compares, sorts or computes. */
  public boolean computesWith(InputColumn input) {
    return input.isMember() || computedWith.contains(input);
  }

  /**
   * Whether the query would go wrong on a column that is given as text in place of its own type, as
   * {@code <} does and {@code LIKE} does not.
   */
  public boolean needsOwnType(InputColumn input, Function<InputColumn, DataType> ownType) {
    return ordered.contains(input)
        || (converted.contains(input) && !ownType.apply(input).kind().isInteger())
        || equated.stream()
            .anyMatch(
                all ->
                    all.size() > 1
                        && all.contains(input)
                        && all.stream()
                            .map(ownType)
                            .noneMatch(type -> type != null && type.kind() == TypeKind.VARCHAR));
  }

  /** Whether a function such as max or coalesce chooses among the column's values. */
  public boolean picksFrom(InputColumn input) {
    return picked.contains(input);
  }

  /** An input without rows, whose columns can be recognised in the plan. */
  private String marked(int relation, List<Column> columns) {
    List<Column> renamed = new ArrayList<>();
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
    for (Column column : columns) {
      String mark = "_waybill_input_" + marks.size();
      marks.put(mark, new InputColumn(relation, column));
      renamed.add(column.withName(mark));
      select.add(mark + " AS " + identifier(column.name()));
    }
    return select + DuckDbSql.enclose(new BatchShape(renamed, false, false).emptyQuery());
  }

  /** Only its place in the text tells a cast that the user wrote from one that DuckDB added. */
  private void findCasts(JsonNode syntax) {
    if (syntax.path("class").asText().equals("CAST")) {
      writtenCasts.add(place(syntax));
    }
    syntax.forEach(this::findCasts);
  }

  private List<Set<InputColumn>> columns(JsonNode operator) {
    JsonNode children = operator.path("children");
    JsonNode expressions = operator.path("expressions");
    switch (type(operator)) {
      case "LOGICAL_PROJECTION" -> {
        return values(expressions, columns(children.path(0)));
      }
      case "LOGICAL_FILTER", "LOGICAL_ORDER_BY", "LOGICAL_LIMIT", "LOGICAL_SAMPLE" -> {
        List<Set<InputColumn>> input = columns(children.path(0));
        useAllBut(operator, input, "children");
        return kept(kept(input, operator.path("projection_map")), operator.path("projections"));
      }
      case "LOGICAL_DISTINCT" -> {
        List<Set<InputColumn>> input = columns(children.path(0));
        values(operator.path("distinct_targets"), input);
        use(operator.path("order_by"), input);
        return input;
      }
      case "LOGICAL_AGGREGATE_AND_GROUP_BY" -> {
        List<Set<InputColumn>> input = columns(children.path(0));
        return concat(
            concat(values(operator.path("groups"), input), values(expressions, input)),
            computed(operator.path("grouping_functions").size()));
      }
      case "LOGICAL_WINDOW", "LOGICAL_UNNEST" -> {
        List<Set<InputColumn>> input = columns(children.path(0));
        return concat(input, values(expressions, input));
      }
      case "LOGICAL_COMPARISON_JOIN",
          "LOGICAL_DELIM_JOIN",
          "LOGICAL_ASOF_JOIN",
          "LOGICAL_ANY_JOIN",
          "LOGICAL_CROSS_PRODUCT",
          "LOGICAL_POSITIONAL_JOIN" -> {
        return joined(operator);
      }
      case "LOGICAL_DELIM_GET" -> {
        return correlated;
      }
      case "LOGICAL_UNION" -> {
        return united(children.valueStream().map(this::branch).toList());
      }
      case "LOGICAL_EXCEPT", "LOGICAL_INTERSECT" -> {
        List<List<Set<InputColumn>>> sides = children.valueStream().map(this::branch).toList();
        united(sides).forEach(computedWith::addAll);
        return sides.get(0);
      }
      case "LOGICAL_MATERIALIZED_CTE" -> {
        commonTables.put(operator.path("table_index").asInt(), columns(children.path(0)));
        return columns(children.path(1));
      }
      case "LOGICAL_RECURSIVE_CTE" -> {
        List<Set<InputColumn>> first = columns(children.path(0));
        commonTables.put(operator.path("table_index").asInt(), first);
        // Later rounds are cast to the types of the first.
        List<Set<InputColumn>> all = united(List.of(first, branch(children.path(1))));
        all.forEach(computedWith::addAll);
        return all;
      }
      case "LOGICAL_CTE_REF" -> {
        return known(commonTables.get(operator.path("cte_index").asInt()));
      }
      case "LOGICAL_GET" -> {
        List<Set<InputColumn>> own = computed(Math.max(1, operator.path("column_indexes").size()));
        if (children.isEmpty()) {
          return own;
        }
        List<Set<InputColumn>> arguments = columns(children.path(0));
        arguments.forEach(computedWith::addAll);
        JsonNode passed = operator.path("projected_input");
        return passed.isEmpty() ? own : concat(own, kept(arguments, passed));
      }
      case "LOGICAL_EXPRESSION_GET" -> {
        List<Set<InputColumn>> input = columns(children.path(0));
        return united(expressions.valueStream().map(row -> widenedValues(row, input)).toList());
      }
      case "LOGICAL_CHUNK_GET" -> {
        return computed(operator.path("chunk_types").size());
      }
      case "LOGICAL_DUMMY_SCAN" -> {
        return computed(1);
      }
      default -> throw new UnknownPlanException();
    }
  }

  /** One side of a union or the like, which DuckDB casts to the types of the whole. */
  private List<Set<InputColumn>> branch(JsonNode operator) {
    return type(operator).equals("LOGICAL_PROJECTION")
        ? widenedValues(operator.path("expressions"), columns(operator.path("children").path(0)))
        : columns(operator);
  }

  private List<Set<InputColumn>> joined(JsonNode join) {
    List<Set<InputColumn>> left = columns(join.path("children").path(0));
    List<Set<InputColumn>> outer = correlated;
    if (type(join).equals("LOGICAL_DELIM_JOIN")) {
      correlated = values(join.path("duplicate_eliminated_columns"), left);
    }
    List<Set<InputColumn>> right = columns(join.path("children").path(1));
    correlated = outer;
    List<Set<InputColumn>> both = concat(left, right);
    for (JsonNode condition : join.path("conditions")) {
      use(condition.path("left"), condition.hasNonNull("right") ? left : both);
      use(condition.path("right"), right);
    }
    useAllBut(join, both, "children", "conditions", "duplicate_eliminated_columns");
    left = kept(left, join.path("left_projection_map"));
    right = kept(right, join.path("right_projection_map"));
    return switch (join.path("join_type").asText()) {
      case "SEMI", "ANTI" -> left;
      case "RIGHT_SEMI", "RIGHT_ANTI" -> right;
      case "MARK" -> concat(left, computed(1));
      default -> concat(left, right);
    };
  }

  private List<Set<InputColumn>> values(JsonNode expressions, List<Set<InputColumn>> input) {
    return expressions.valueStream().map(expression -> value(expression, input)).toList();
  }

  private List<Set<InputColumn>> widenedValues(JsonNode expressions, List<Set<InputColumn>> input) {
    return expressions.valueStream().map(each -> value(unwidened(each), input)).toList();
  }

  private boolean isAddedCast(JsonNode expression) {
    return type(expression).equals("OPERATOR_CAST") && !writtenCasts.contains(place(expression));
  }

  /** An expression without the cast that DuckDB added to give it the type of its neighbours. */
  private JsonNode unwidened(JsonNode expression) {
    return isAddedCast(expression) ? unwidened(expression.path("children").path(0)) : expression;
  }

  /** The input columns whose values an expression gives. Takes note of all else that it reads. */
  private Set<InputColumn> value(JsonNode expression, List<Set<InputColumn>> input) {
    InputColumn marked = marks.get(expression.path("alias").asText());
    if (marked != null) {
      return Set.of(marked);
    }
    if (type(expression).equals("BOUND_REF")) {
      return at(input, expression.path("index").asInt());
    }
    use(expression, input, true);
    if (Set.of("struct_extract", "array_extract").contains(function(expression))) {
      String name = unwidened(expression.at("/children/1")).at("/value/value").asText();
      return value(expression.path("children").path(0), input).stream()
          .flatMap(struct -> struct.member(name))
          .collect(Collectors.toSet());
    }
    Set<InputColumn> chosen = new HashSet<>();
    choices(expression).forEach(choice -> chosen.addAll(value(unwidened(choice), input)));
    picked.addAll(chosen);
    return chosen;
  }

  private void useAllBut(JsonNode node, List<Set<InputColumn>> input, String... fields) {
    node.propertyStream()
        .filter(field -> !List.of(fields).contains(field.getKey()))
        .forEach(field -> use(field.getValue(), input));
  }

  private void use(JsonNode node, List<Set<InputColumn>> input) {
    use(node, input, false);
  }

  /**
   * Takes note of the columns that the expressions in a node compute with. Asking for NULL counts,
   * as an empty string is NULL in any type but text.
   *
   * @param textWillDo whether the node's value may as well be the text of a number or date
   */
  private void use(JsonNode node, List<Set<InputColumn>> input, boolean textWillDo) {
    if (type(node).equals("BOUND_REF")) {
      Set<InputColumn> columns = at(input, node.path("index").asInt());
      computedWith.addAll(columns);
      if (!textWillDo) {
        ordered.addAll(columns);
      }
    } else if (node.isArray()) {
      node.forEach(element -> use(element, input, textWillDo));
    } else {
      if (isAddedCast(node)) {
        converted.addAll(referred(unwidened(node), input));
      } else if (EQUALITIES.contains(type(node))) {
        equated.add(
            operands(node)
                .flatMap(operand -> referred(operand, input).stream())
                .collect(Collectors.toSet()));
      }
      // A lambda counts its own parameters. The columns that it reads are its call's arguments.
      node.propertyStream()
          .filter(field -> !field.getKey().equals("lambda_expr"))
          .forEach(
              field -> use(field.getValue(), input, takesText(node, field.getKey(), textWillDo)));
    }
  }

  private static Set<InputColumn> referred(JsonNode node, List<Set<InputColumn>> input) {
    return type(node).equals("BOUND_REF") ? at(input, node.path("index").asInt()) : Set.of();
  }

  /** Whether text will do in one field of an expression, given whether it will for the whole. */
  private boolean takesText(JsonNode node, String field, boolean textWillDo) {
    if (Set.of("case_checks", "then_expr", "else_expr").contains(field)
        || type(node).equals("OPERATOR_COALESCE")
        || isAddedCast(node)) {
      return textWillDo;
    }
    if (EQUALITIES.contains(type(node))) {
      return operands(node)
          .noneMatch(
              operand -> ISO_DATE.matcher(unwidened(operand).at("/value/value").asText()).find());
    }
    return Set.of("children", "partitions").contains(field)
        && !type(node).startsWith("COMPARE_")
        && !ORDERS.matcher(function(node)).matches();
  }

  private static List<Set<InputColumn>> united(List<List<Set<InputColumn>>> relations) {
    return IntStream.range(0, relations.get(0).size())
        .mapToObj(
            column ->
                relations.stream()
                    .flatMap(relation -> at(relation, column).stream())
                    .collect(Collectors.toSet()))
        .toList();
  }

  /** The columns at some positions; all if none are named. */
  private static List<Set<InputColumn>> kept(List<Set<InputColumn>> columns, JsonNode positions) {
    return positions.isEmpty()
        ? columns
        : positions.valueStream().map(position -> at(columns, position.asInt())).toList();
  }

  private static List<Set<InputColumn>> computed(int count) {
    return Collections.nCopies(count, Set.of());
  }

  private static List<Set<InputColumn>> concat(
      List<Set<InputColumn>> first, List<Set<InputColumn>> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static Set<InputColumn> at(List<Set<InputColumn>> columns, int position) {
    return known(position < columns.size() ? columns.get(position) : null);
  }

  private static <T> T known(@Nullable T value) {
    if (value == null) {
      throw new UnknownPlanException();
    }
    return value;
  }
}
