package dev.waybill.kit.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax.Trait;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a call's arguments, and gives them the kinds that the function takes in every system. */
record Functions(Operators operators) {

  private static final Term ZERO = Term.number("0");

  /** The source's function of a name; null if it has no translation. */
  @Nullable SqlFunction named(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    SqlFunction own = operators.source().functions().get(lower);
    return own != null ? own : SqlFunction.usual(lower);
  }

  Term call(SqlFunction function, List<Term> arguments) {
    if (arguments.size() < fewestArguments(function)
        || arguments.size() > mostArguments(function)) {
      throw unusual(function);
    }
    Term first = arguments.isEmpty() ? Term.NULL : arguments.get(0);
    return switch (function) {
      // An argument is the precision, which the column's own takes the place of.
      case NOW, UTC_NOW -> operators.apply(function, ValueKind.TIMESTAMP);
      case TODAY -> operators.apply(function, ValueKind.DATE);
      case TIME_NOW -> operators.apply(function, ValueKind.TIME);
      case NEW_UUID -> operators.apply(function, ValueKind.LABEL);
      case ROW_NUMBER, RANK, DENSE_RANK -> operators.apply(function, ValueKind.INTEGER);
      case EPOCH_NOW -> epoch(arguments);
      case COUNT, NEXT_VALUE -> operators.apply(function, ValueKind.INTEGER, first);
      case LOWER, UPPER, TRIM, LEFT_TRIM, RIGHT_TRIM, REPLACE, CONCAT_SEPARATED ->
          operators.apply(function, ValueKind.TEXT, texts(arguments));
      case LENGTH, TRIMMED_LENGTH, BYTE_LENGTH, POSITION ->
          operators.apply(function, ValueKind.INTEGER, texts(arguments));
      case SUBSTRING, LEFT -> substring(function, arguments);
      case CONCAT, CONCAT_PRESENT ->
          operators.concat(arguments, function == SqlFunction.CONCAT_PRESENT);
      case IS_JSON ->
          first.kind() == ValueKind.JSON && operators.target().template(function) == null
              ? Term.TRUE
              : operators.apply(function, ValueKind.BOOLEAN, first);
      case ABS, FLOOR, CEILING, SUM ->
          operators.apply(function, operators.number(first).kind(), operators.number(first));
      case AVERAGE -> average(operators.number(first));
      case ROUND -> round(operators.number(first), arguments.size() > 1 ? arguments.get(1) : ZERO);
      case REMAINDER, DIVIDE, DIVIDE_INTEGERS ->
          operators.divide(first, function, arguments.get(1));
      case COALESCE, NULL_IF ->
          operators.apply(
              function,
              Operators.commonKind(arguments),
              operators.unify(arguments).toArray(Term[]::new));
      case IF -> choose(first, arguments.subList(1, 3));
      case SAME -> new Comparisons(operators).same(first, arguments.get(1));
      case YEAR, MONTH, DAY ->
          operators.apply(function, ValueKind.INTEGER, operators.convert(first, ValueKind.DATE));
      case TO_DATE, TO_TIMESTAMP -> time(function, arguments);
      case MIN, MAX, LAG, LEAD ->
          operators.apply(function, first.kind(), arguments.toArray(Term[]::new));
      case JOIN_TEXTS -> joinTexts(arguments);
      case UTC_NOW_TEXT, TO_TEXT, TO_BIGINT, TO_DOUBLE, ROUND_TO_EVEN -> throw unusual(function);
    };
  }

  private static int fewestArguments(SqlFunction function) {
    return switch (function) {
      case NOW,
          UTC_NOW,
          TODAY,
          TIME_NOW,
          EPOCH_NOW,
          NEW_UUID,
          ROW_NUMBER,
          RANK,
          DENSE_RANK,
          TO_DATE,
          TO_TIMESTAMP ->
          0;
      case POSITION,
          SUBSTRING,
          LEFT,
          REMAINDER,
          DIVIDE,
          DIVIDE_INTEGERS,
          NULL_IF,
          SAME,
          CONCAT_SEPARATED ->
          2;
      case REPLACE, IF, JOIN_TEXTS -> 3;
      default -> 1;
    };
  }

  private static int mostArguments(SqlFunction function) {
    return switch (function) {
      case CONCAT, CONCAT_PRESENT, CONCAT_SEPARATED, COALESCE, TO_DATE, TO_TIMESTAMP ->
          Integer.MAX_VALUE;
      case NOW, UTC_NOW, TIME_NOW -> 1;
      case ROUND, EPOCH_NOW -> 2;
      case SUBSTRING, LAG, LEAD -> 3;
      default -> fewestArguments(function);
    };
  }

  private static UntranslatableException unusual(SqlFunction function) {
    return UntranslatableException.of(
        "the function for %s with these arguments"
            .formatted(function.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
  }

  private Term[] texts(List<Term> arguments) {
    return arguments.stream().map(operators::text).toArray(Term[]::new);
  }

  /** Systems differ in what a place before the first character means. */
  private Term substring(SqlFunction function, List<Term> arguments) {
    if (!arguments.stream().skip(1).allMatch(number -> number.isLiteral("[1-9]\\d*"))) {
      throw unusual(function);
    }
    return operators.apply(
        function,
        ValueKind.TEXT,
        Stream.concat(Stream.of(operators.text(arguments.get(0))), arguments.stream().skip(1))
            .toArray(Term[]::new));
  }

  private Term round(Term number, Term places) {
    if (!places.isLiteral("\\d{1,2}")) {
      throw unusual(SqlFunction.ROUND);
    }
    boolean toEven =
        number.kind() == ValueKind.FLOAT && operators.source().has(Trait.FLOATS_ROUND_TO_EVEN);
    return operators.apply(
        toEven ? SqlFunction.ROUND_TO_EVEN : SqlFunction.ROUND, number.kind(), number, places);
  }

  private Term joinTexts(List<Term> arguments) {
    String template = operators.target().template(SqlFunction.JOIN_TEXTS);
    if (!arguments.get(2).sql().isEmpty() && template != null && !template.contains("{2}")) {
      throw UntranslatableException.of("ORDER BY within an aggregate");
    }
    return operators.apply(SqlFunction.JOIN_TEXTS, ValueKind.TEXT, arguments.toArray(Term[]::new));
  }

  private Term average(Term number) {
    if (number.kind() == ValueKind.INTEGER && operators.source().has(Trait.INTEGER_AVERAGES)) {
      throw UntranslatableException.of("an average that drops its fraction");
    }
    return operators.apply(
        SqlFunction.AVERAGE,
        number.kind() == ValueKind.FLOAT ? ValueKind.FLOAT : ValueKind.DECIMAL,
        number);
  }

  private Term choose(Term condition, List<Term> branches) {
    List<Term> unified = operators.unify(branches);
    return operators.apply(
        SqlFunction.IF,
        Operators.commonKind(branches),
        operators.condition(condition),
        unified.get(0),
        unified.get(1));
  }

  /** Such as {@code unix_timestamp()} and {@code strftime('%s', 'now')}. */
  private Term epoch(List<Term> arguments) {
    if (!arguments.stream().allMatch(argument -> argument.isLiteral("%s|(?i:now)"))) {
      throw UntranslatableException.of("this way to format a time");
    }
    return operators.apply(SqlFunction.EPOCH_NOW, ValueKind.INTEGER);
  }

  /** Where times are text, the first argument may be "now", and further ones move it. */
  private Term time(SqlFunction function, List<Term> arguments) {
    List<Term> moves = arguments.stream().skip(1).toList();
    Term time;
    if (arguments.isEmpty() || arguments.get(0).isLiteral("(?i)now")) {
      boolean local = !moves.isEmpty() && moves.get(0).isLiteral("(?i)localtime");
      time = operators.apply(local ? SqlFunction.NOW : SqlFunction.UTC_NOW, ValueKind.TIMESTAMP);
      moves = moves.subList(local ? 1 : 0, moves.size());
    } else {
      Term given = operators.convert(arguments.get(0), ValueKind.TIMESTAMP);
      time =
          given.literal() == null
              ? given
              : operators.apply(SqlFunction.TO_TIMESTAMP, ValueKind.TIMESTAMP, given);
    }
    for (Term move : moves) {
      // A month after the 31st is another day in each system.
      if (!move.isLiteral("(?i)[+-]?\\d+ (second|minute|hour|day)s?")) {
        throw unusual(function);
      }
      time = operators.arithmetic(time, "+", operators.interval(requireNonNull(move.literal())));
    }
    return operators.cast(time, function == SqlFunction.TO_DATE ? "DATE" : "TIMESTAMP", List.of());
  }
}
