package dev.waybill.sql.analysis;

import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, in a user's SQL, comparisons of a column with constants that every wanted row meets. What
 * it does not recognise only means that more is read.
 */
public final class ColumnPredicates {
  private ColumnPredicates() {}

  /** Those of a request's condition, and of a cursor's bound. */
  public static List<ColumnPredicate> of(
      ReadRequest request, @Nullable LowerBound bound, List<Column> columns, DuckDb duckDb) {
    // A declared type changes what a comparison means, and a select list what a cursor does.
    List<Column> unchanged =
        columns.stream()
            .filter(
                column ->
                    requireNonNullElse(request.declaredType(column.name()), column.type())
                        .equals(column.type()))
            .toList();
    List<ColumnPredicate> found =
        new ArrayList<>(
            request.where() == null
                ? List.of()
                : of(Condition.conjuncts(request.where(), duckDb), unchanged));
    for (Column column : unchanged) {
      if (bound != null
          && request.select() == null
          && fold(column.name()).equals(fold(bound.column()))
          && column.type().equals(bound.type())
          && isOrdered(column.type())) {
        found.add(new ColumnPredicate(column, "high >= " + literal(bound.value()), true));
      }
    }
    return found;
  }

  /** Those of {@code FROM table WHERE ...}, if that is the query's only use of the table. */
  public static List<ColumnPredicate> ofQuery(
      QueryNames query, String table, List<Column> columns) {
    Condition condition = query.conditionOn(table);
    return condition == null ? List.of() : of(condition.conjuncts(), columns);
  }

  private static List<ColumnPredicate> of(List<Condition> conjuncts, List<Column> columns) {
    List<ColumnPredicate> found = new ArrayList<>();
    for (Condition conjunct : conjuncts) {
      for (Column column : columns) {
        String possible = isOrdered(column.type()) ? possible(conjunct.node(), column) : null;
        if (possible != null) {
          found.add(new ColumnPredicate(column, possible, false));
        }
      }
    }
    return found;
  }

  /**
   * Whether a least and a greatest value can be trusted. Those of floats leave out NaN, which
   * exceeds them all, and writers spell those of bytes and 128-bit integers in several ways.
   */
  public static boolean isOrdered(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, DECIMAL, VARCHAR, UUID, DATE -> true;
      case TIME, TIMESTAMP, TIMESTAMPTZ -> !type.inNanoseconds();
      case HUGEINT, UHUGEINT, BIGNUM -> false;
      default -> type.kind().isInteger();
    };
  }

  /** Null unless the condition compares this column with constants. */
  private static @Nullable String possible(JsonNode condition, Column column) {
    String type = condition.path("type").asText();
    if (type.equals("COMPARE_BETWEEN")) {
      List<String> ends =
          constants(
              condition.path("input"),
              List.of(condition.path("lower"), condition.path("upper")),
              column);
      return ends.isEmpty() ? null : ColumnPredicate.overlaps(ends.get(0), ends.get(1));
    }
    if (type.equals("COMPARE_IN")) {
      List<JsonNode> operands = condition.path("children").valueStream().toList();
      List<String> values =
          constants(operands.get(0), operands.subList(1, operands.size()), column);
      return values.isEmpty()
          ? null
          : values.stream()
              .map(value -> ColumnPredicate.overlaps(value, value))
              .collect(Collectors.joining(" OR "));
    }
    boolean flipped = names(condition.path("right"), column);
    List<String> values =
        constants(
            condition.path(flipped ? "right" : "left"),
            List.of(condition.path(flipped ? "left" : "right")),
            column);
    if (values.isEmpty()) {
      return null;
    }
    String value = values.get(0);
    return switch (type) {
      case "COMPARE_EQUAL" -> ColumnPredicate.overlaps(value, value);
      case "COMPARE_LESSTHAN" -> (flipped ? "high > " : "low < ") + value;
      case "COMPARE_LESSTHANOREQUALTO" -> (flipped ? "high >= " : "low <= ") + value;
      case "COMPARE_GREATERTHAN" -> (flipped ? "low < " : "high > ") + value;
      case "COMPARE_GREATERTHANOREQUALTO" -> (flipped ? "low <= " : "high >= ") + value;
      default -> null;
    };
  }

  private static boolean names(JsonNode expression, Column column) {
    JsonNode path = expression.path("column_names");
    return path.size() == 1 && fold(path.get(0).asText()).equals(fold(column.name()));
  }

  /**
   * A literal with which a column compares in its own order.
   *
   * @param kind what decides the literal's type
   */
  private record Constant(String kind, String sql) {}

  /**
   * The SQL of the values; none unless the operand is the column and all are constants of one kind.
   */
  private static List<String> constants(JsonNode operand, List<JsonNode> values, Column column) {
    if (!names(operand, column)) {
      return List.of();
    }
    List<Constant> constants =
        values.stream()
            .flatMap(value -> Stream.ofNullable(constant(value, column.type())))
            .toList();
    // DuckDB casts all the values to one type, which must not be another than each has alone.
    boolean alike = constants.stream().map(Constant::kind).distinct().count() == 1;
    return alike && constants.size() == values.size()
        ? constants.stream().map(Constant::sql).toList()
        : List.of();
  }

  private static @Nullable Constant constant(JsonNode value, DataType type) {
    if (SqlTree.is(value, "OPERATOR_CAST")) {
      return typedTime(value, type);
    }
    String text = value.path("literal").path("text").asText();
    return switch (value.path("literal").path("kind").asText()) {
      case "STRING" -> new Constant("text", literal(text));
      case "BOOLEAN" -> type.kind() == TypeKind.BOOLEAN ? new Constant("boolean", text) : null;
      // With an exponent it is a float.
      case "INTEGER", "NUMERIC" ->
          type.kind().isNumber() && text.matches("-?\\d+(\\.\\d+)?")
              ? new Constant("number", text)
              : null;
      default -> null;
    };
  }

  /** As in {@code DATE '2024-01-31'}. */
  private static @Nullable Constant typedTime(JsonNode cast, DataType type) {
    String name = fold(cast.path("type_expr").path("type_name").asText());
    JsonNode text = cast.path("child").path("literal");
    boolean instant = type.kind() == TypeKind.TIMESTAMPTZ;
    boolean time = instant || type.kind() == TypeKind.DATE || type.kind() == TypeKind.TIMESTAMP;
    boolean fits =
        (time && name.matches("date|timestamp"))
            || (instant && name.matches("timestamptz|timestamp with time zone"));
    return fits && text.path("kind").asText().equals("STRING") && !cast.path("try_cast").asBoolean()
        ? new Constant(name, name + " " + literal(text.path("text").asText()))
        : null;
  }
}
