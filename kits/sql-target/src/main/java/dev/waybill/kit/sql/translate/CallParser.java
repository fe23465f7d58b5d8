package dev.waybill.kit.sql.translate;

import dev.waybill.api.Texts;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Reads calls of functions, with the keywords that some have between their arguments. */
record CallParser(
    Tokens tokens, Operators operators, ExpressionParser parser, ExpressionParser.Context context) {

  private static final Set<SqlFunction> CLOCKS =
      EnumSet.of(SqlFunction.NOW, SqlFunction.UTC_NOW, SqlFunction.TODAY, SqlFunction.TIME_NOW);
  private static final String[] FRAME_WORDS = {
    "ROWS", "RANGE", "BETWEEN", "AND", "UNBOUNDED", "PRECEDING", "FOLLOWING", "CURRENT", "ROW"
  };

  private Functions functions() {
    return new Functions(operators);
  }

  /** A name that is no column's, such as CURRENT_DATE. */
  Term withoutParentheses(List<String> name) {
    SqlFunction function = name.size() == 1 ? functions().named(name.get(0)) : null;
    if (function == null || !CLOCKS.contains(function)) {
      throw UntranslatableException.of(Texts.quote(String.join(".", name)));
    }
    return functions().call(function, List.of());
  }

  Term nextValue(List<String> sequence) {
    return functions()
        .call(SqlFunction.NEXT_VALUE, List.of(operators.string(context.sequence(sequence))));
  }

  /** Reads the parentheses behind a function's name, and a window if one follows. */
  Term call(List<String> name) {
    tokens.expect("(");
    Term term = arguments(name);
    tokens.expect(")");
    return tokens.accept("OVER")
        ? Term.of(term.sql() + " OVER (" + window() + ")", term.kind())
        : term;
  }

  private Term arguments(List<String> name) {
    String last = name.get(name.size() - 1);
    if (last.equalsIgnoreCase("CAST")) {
      Term value = parser.expression();
      tokens.expect("AS");
      return parser.castTo(value);
    } else if (last.equalsIgnoreCase("CONVERT") && operators.source().has(Trait.BRACKETED_NAMES)) {
      return convertWithTypeFirst();
    } else if (last.equalsIgnoreCase("CONVERT")) {
      // To convert between character sets changes no character.
      Term text = operators.text(parser.expression());
      tokens.expect("USING");
      tokens.next();
      return text;
    } else if (last.equalsIgnoreCase("EXTRACT") && tokens.peek().is("YEAR", "MONTH", "DAY")) {
      SqlFunction part = SqlFunction.valueOf(tokens.next().upperCase());
      tokens.expect("FROM");
      return functions().call(part, List.of(parser.expression()));
    } else if (last.equalsIgnoreCase("DATEPART") && tokens.peek().is("YEAR", "MONTH", "DAY")) {
      SqlFunction part = SqlFunction.valueOf(tokens.next().upperCase());
      tokens.expect(",");
      return functions().call(part, List.of(parser.expression()));
    }
    // A function in a user's schema may have a usual name, and another meaning.
    SqlFunction function =
        name.size() == 1 || name.get(0).equals("main") ? functions().named(last) : null;
    if (function == null) {
      throw UntranslatableException.of("the function " + Texts.printable(String.join(".", name)));
    }
    return switch (function) {
      case NEXT_VALUE -> nextValueOfArgument();
      case JOIN_TEXTS -> joinTexts();
      case COUNT, SUM, MIN, MAX, AVERAGE -> aggregate(function);
      default -> functions().call(function, plainArguments(function));
    };
  }

  /** SQL Server stores each cast so, some with the usual style, 0, as a third argument. */
  private Term convertWithTypeFirst() {
    int type = tokens.position();
    boolean isBit = tokens.peek().text().equalsIgnoreCase("bit");
    tokens.until(",");
    tokens.expect(",");
    Term value = parser.expression();
    if (tokens.accept(",") && !parser.expression().isLiteral("0")) {
      throw UntranslatableException.of("CONVERT with a style");
    } else if (isBit) {
      return operators.condition(value);
    }
    int end = tokens.position();
    tokens.moveTo(type);
    Term cast = parser.castTo(value);
    tokens.moveTo(end);
    return cast;
  }

  private List<Term> plainArguments(SqlFunction function) {
    List<Term> arguments = new ArrayList<>();
    if (function == SqlFunction.TRIM) {
      tokens.accept("BOTH", "FROM");
    }
    if (!tokens.peek().is(")")) {
      do {
        arguments.add(parser.expression());
      } while (tokens.accept(",")
          || (function == SqlFunction.SUBSTRING
              && (tokens.accept("FROM") || tokens.accept("FOR"))));
    }
    return arguments;
  }

  private Term nextValueOfArgument() {
    String quoted = tokens.peek().isName() ? null : parser.expression().literal();
    return nextValue(
        (quoted == null ? tokens : new Tokens(quoted, operators.source())).qualifiedName());
  }

  private Term aggregate(SqlFunction function) {
    boolean distinct = tokens.accept("DISTINCT");
    if (function == SqlFunction.COUNT && (tokens.accept("*") || tokens.peek().is(")"))) {
      return functions().call(function, List.of(Term.of("*", ValueKind.OTHER)));
    }
    Term value = parser.expression();
    boolean adds = function == SqlFunction.SUM || function == SqlFunction.AVERAGE;
    return functions()
        .call(function, List.of(marked(adds ? operators.number(value) : value, distinct)));
  }

  private static Term marked(Term value, boolean distinct) {
    return distinct ? Term.of("DISTINCT " + value.sql(), value.kind()) : value;
  }

  /** Where there is a SEPARATOR, which MySQL's catalog always writes, all before it are joined. */
  private Term joinTexts() {
    boolean distinct = tokens.accept("DISTINCT");
    List<Term> given = tokens.list(parser::expression);
    String order =
        tokens.accept("ORDER", "BY") ? " ORDER BY " + parser.ordering(parser::expression) : "";
    Term value = given.get(0);
    Term separator = given.size() > 1 ? given.get(1) : operators.string(",");
    if (tokens.accept("SEPARATOR")) {
      value = given.size() > 1 ? operators.concat(given, false) : value;
      separator = parser.expression();
    }
    return functions()
        .call(
            SqlFunction.JOIN_TEXTS,
            List.of(
                marked(operators.text(value), distinct),
                separator,
                Term.of(order, ValueKind.OTHER)));
  }

  private String window() {
    StringJoiner window = new StringJoiner(" ");
    tokens.expect("(");
    if (tokens.accept("PARTITION", "BY")) {
      window.add("PARTITION BY " + String.join(", ", tokens.list(() -> parser.expression().sql())));
    }
    if (tokens.accept("ORDER", "BY")) {
      window.add("ORDER BY " + parser.ordering(parser::expression));
    }
    while (tokens.peek().is(FRAME_WORDS) || tokens.peek().type() == Token.Type.NUMBER) {
      window.add(tokens.next().upperCase());
    }
    tokens.expect(")");
    return window.toString();
  }
}
