package dev.waybill.kit.sql.translate;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the source's expressions, from the loosest operator down, and writes each as it goes. */
final class ExpressionParser {

  private static final int DEEPEST = 200;
  private static final String[] COMPARISONS = {"=", "==", "<>", "!=", "<", "<=", ">", ">="};
  private static final String[] TYPE_WORDS = {
    "VARYING", "PRECISION", "WITH", "WITHOUT", "TIME", "ZONE", "INTEGER"
  };

  /** What an expression needs of the statement around it. */
  interface Context {
    /** Reads a query, and returns it in parentheses with the kind of its first column. */
    Term subquery(Scope outer);

    /** The target's name for a sequence, as the argument of its function. */
    String sequence(List<String> name);
  }

  private final Tokens tokens;
  private final Operators operators;
  private final Comparisons comparisons;
  private final CallParser calls;
  private final Scope scope;
  private final Context context;
  private int depth;

  ExpressionParser(Tokens tokens, Operators operators, Scope scope, Context context) {
    this.tokens = tokens;
    this.operators = operators;
    this.scope = scope;
    this.context = context;
    comparisons = new Comparisons(operators);
    calls = new CallParser(tokens, operators, this, context);
  }

  Term expression() {
    if (++depth > DEEPEST) {
      throw UntranslatableException.of("SQL that is nested so deeply");
    }
    Term term = joined("OR", () -> joined("AND", this::negation));
    depth--;
    return term;
  }

  /** An expression that decides something. */
  String condition() {
    return operators.condition(expression()).sql();
  }

  private Term joined(String word, Supplier<Term> operand) {
    List<Term> terms = new ArrayList<>(List.of(operand.get()));
    while (tokens.accept(word)) {
      terms.add(operand.get());
    }
    return terms.size() == 1
        ? terms.get(0)
        : Term.condition(
            terms.stream()
                .map(term -> operators.condition(term).sql())
                .collect(joining(" " + word + " ")));
  }

  private Term negation() {
    return tokens.accept("NOT") ? operators.not(negation()) : comparison();
  }

  private Term comparison() {
    Term term = sum();
    while (true) {
      boolean negated =
          tokens.peek(1).is("IN", "BETWEEN", "LIKE", "ILIKE", "NULL") && tokens.accept("NOT");
      Term compared = compared(term);
      if (compared == null) {
        return term;
      }
      term = negated ? operators.not(compared) : compared;
    }
  }

  /** Null if no comparison follows. */
  private @Nullable Term compared(Term left) {
    if (tokens.peek().is(COMPARISONS)) {
      return comparedBy(left, tokens.next().text().replace("==", "=").replace("!=", "<>"));
    } else if (tokens.accept("<=>")) {
      return comparisons.same(left, sum());
    } else if (tokens.accept("IS")) {
      return tokens.accept("NOT") ? operators.not(is(left)) : is(left);
    } else if (tokens.accept("ISNULL") || tokens.accept("NULL")) {
      return Term.condition(left.sql() + " IS NULL");
    } else if (tokens.accept("NOTNULL")) {
      return Term.condition(left.sql() + " IS NOT NULL");
    } else if (tokens.accept("IN")) {
      return startsQuery()
          ? Term.condition(left.sql() + " IN " + context.subquery(scope).sql())
          : comparisons.in(left, enclosedList());
    } else if (tokens.accept("BETWEEN")) {
      Term low = comparisons.compare(left, ">=", sum());
      tokens.expect("AND");
      return Term.condition(low.sql() + " AND " + comparisons.compare(left, "<=", sum()).sql());
    } else if (tokens.peek().is("LIKE", "ILIKE", "~~", "~~*", "!~~", "!~~*")) {
      Token operator = tokens.next();
      Term like = comparisons.like(left, sum(), operator.is("ILIKE", "~~*", "!~~*"));
      return operator.is("!~~", "!~~*") ? operators.not(like) : like;
    }
    return null;
  }

  /** PostgreSQL stores IN as a comparison with an array. */
  private Term comparedBy(Term left, String operator) {
    boolean any = operator.equals("=") && tokens.accept("ANY");
    if (!any && !(operator.equals("<>") && tokens.accept("ALL"))) {
      return comparisons.compare(left, operator, sum());
    }
    Term in = comparisons.in(left, array());
    return any ? in : operators.not(in);
  }

  private List<Term> array() {
    List<Term> elements;
    if (tokens.accept("(")) {
      elements = array();
      tokens.expect(")");
    } else {
      tokens.expect("ARRAY", "[");
      elements = tokens.list(this::expression);
      tokens.expect("]");
    }
    if (tokens.accept("::")) {
      tokens.until("[");
      tokens.expect("[", "]");
    }
    return elements;
  }

  private Term is(Term left) {
    if (tokens.accept("NULL")) {
      return Term.condition(left.sql() + " IS NULL");
    } else if (tokens.peek().is("TRUE", "FALSE")) {
      return Term.condition(operators.condition(left).sql() + " IS " + tokens.next().upperCase());
    }
    return tokens.accept("DISTINCT", "FROM")
        ? operators.not(comparisons.same(left, sum()))
        : comparisons.same(left, sum());
  }

  private Term sum() {
    Term term = product();
    while (tokens.peek().is("+", "-", "||")) {
      String operator = tokens.next().text();
      Term right = product();
      boolean joins =
          operator.equals("+")
              && term.kind() == ValueKind.TEXT
              && right.kind() == ValueKind.TEXT
              && operators.source().has(Trait.PLUS_JOINS_TEXTS);
      term =
          operator.equals("||") || joins
              ? operators.concat(
                  List.of(term, right), operators.source().has(Trait.CONCAT_SKIPS_NULLS))
              : operators.arithmetic(term, operator, right);
    }
    return term;
  }

  private Term product() {
    Term term = signed();
    while (tokens.peek().is("*", "/", "%", "MOD", "DIV", "//")) {
      Token operator = tokens.next();
      SqlFunction division =
          operator.is("/")
              ? SqlFunction.DIVIDE
              : operator.is("%", "MOD") ? SqlFunction.REMAINDER : SqlFunction.DIVIDE_INTEGERS;
      term =
          operator.is("*")
              ? operators.arithmetic(term, "*", signed())
              : operators.divide(term, division, signed());
    }
    return term;
  }

  private Term signed() {
    if (tokens.accept("!")) {
      return operators.not(signed());
    } else if (tokens.accept("-")) {
      Term number = operators.number(signed());
      return number.isLiteral("[^-].*")
          ? Term.number("-" + number.literal())
          : Term.of("(-" + number.sql() + ")", number.kind());
    }
    tokens.accept("+");
    Term term = operand();
    while (tokens.accept("::")) {
      term = castTo(term);
    }
    return term;
  }

  /** Reads the name of a type. */
  Term castTo(Term term) {
    List<String> name = tokens.qualifiedName();
    String type = name.get(name.size() - 1).toUpperCase(Locale.ROOT);
    List<String> sizes = List.of();
    while (tokens.peek().is(TYPE_WORDS) || tokens.peek().is("(")) {
      if (tokens.accept("(")) {
        sizes =
            tokens.list(() -> tokens.next().text()).stream()
                .filter(size -> size.matches("\\d{1,9}"))
                .toList();
        tokens.expect(")");
      } else {
        tokens.next();
      }
    }
    if (tokens.accept("CHARSET")) {
      tokens.next();
    }
    if (operators.source().has(Trait.TIMES_AS_TEXT) && ValueKind.named(type).isDated()) {
      throw UntranslatableException.of("a cast to %s, which gives a number there".formatted(type));
    }
    return operators.cast(term, tokens.accept("[", "]") ? "ARRAY" : type, sizes);
  }

  private boolean startsQuery() {
    return tokens.peek().is("(") && tokens.peek(1).is("SELECT", "WITH");
  }

  private List<Term> enclosedList() {
    tokens.expect("(");
    List<Term> terms = tokens.list(this::expression);
    tokens.expect(")");
    return terms;
  }

  private Term operand() {
    Token token = tokens.peek();
    if (token.type() == Token.Type.NUMBER) {
      return Term.number(tokens.next().text());
    } else if (token.type() == Token.Type.STRING) {
      return operators.string(tokens.next().text());
    } else if (startsQuery()) {
      return context.subquery(scope);
    } else if (tokens.accept("(")) {
      Term inner = expression();
      tokens.expect(")");
      return inner;
    } else if (token.is("NULL", "TRUE", "FALSE")) {
      return tokens.next().is("NULL") ? Term.NULL : token.is("TRUE") ? Term.TRUE : Term.FALSE;
    } else if (tokens.accept("CASE")) {
      return choice();
    } else if (tokens.accept("EXISTS")) {
      return Term.condition("EXISTS " + context.subquery(scope).sql());
    } else if ((token.is("INTERVAL", "DATE", "TIMESTAMP", "B")
            && tokens.peek(1).type() == Token.Type.STRING)
        || (token.is("INTERVAL") && tokens.peek(1).type() == Token.Type.NUMBER)) {
      return typedLiteral(tokens.next(), tokens.next().text());
    }
    return named(token);
  }

  private Term typedLiteral(Token type, String text) {
    if (type.is("B") && text.matches("[01]+")) {
      return Term.number(new BigInteger(text, 2).toString());
    } else if (type.is("INTERVAL") && text.matches("[+-]?\\d+")) {
      return operators.interval(text, tokens.next().text());
    }
    return operators.cast(operators.string(text), type.upperCase(), List.of());
  }

  private Term named(Token first) {
    if (tokens.accept("NEXT", "VALUE", "FOR")) {
      return calls.nextValue(tokens.qualifiedName());
    }
    List<String> name = tokens.qualifiedName();
    String last = name.get(name.size() - 1);
    if (tokens.peek().is("(")) {
      return calls.call(name);
    }
    Term column =
        scope.column(name.size() == 1 ? null : name.get(name.size() - 2), last, operators.target());
    if (column != null) {
      return column;
    } else if (name.size() > 1 && last.equalsIgnoreCase("NEXTVAL")) {
      return calls.nextValue(name.subList(0, name.size() - 1));
    } else if (first.type() == Token.Type.QUOTED
        && name.size() == 1
        && operators.source().has(Trait.QUOTED_STRINGS)) {
      return operators.string(last);
    }
    return calls.withoutParentheses(name);
  }

  private Term choice() {
    Term subject = tokens.peek().is("WHEN") ? null : expression();
    List<String> conditions = new ArrayList<>();
    List<Term> results = new ArrayList<>();
    while (tokens.accept("WHEN")) {
      conditions.add(
          subject == null ? condition() : comparisons.compare(subject, "=", expression()).sql());
      tokens.expect("THEN");
      results.add(expression());
    }
    results.add(tokens.accept("ELSE") ? expression() : Term.NULL);
    tokens.expect("END");
    List<Term> unified = operators.unify(results);
    StringBuilder sql = new StringBuilder("CASE");
    for (int i = 0; i < conditions.size(); i++) {
      sql.append(" WHEN ").append(conditions.get(i)).append(" THEN ").append(unified.get(i).sql());
    }
    return Term.of(
        sql + " ELSE " + unified.get(conditions.size()).sql() + " END",
        Operators.commonKind(results));
  }

  /**
   * Reads what follows ORDER BY, and keeps NULLs where the source has them.
   *
   * @param key reads one expression
   */
  String ordering(Supplier<Term> key) {
    return String.join(", ", tokens.list(() -> ordered(key.get())));
  }

  private String ordered(Term key) {
    boolean descending = tokens.accept("DESC");
    tokens.accept("ASC");
    boolean nullsFirst =
        tokens.accept("NULLS")
            ? tokens.next().is("FIRST")
            : putsNullsFirst(operators.source(), descending);
    String sql = key.sql() + (descending ? " DESC" : "");
    if (nullsFirst == putsNullsFirst(operators.target().syntax(), descending)) {
      return sql;
    } else if (operators.target().ordersNulls()) {
      return sql + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
    return key.sql() + (nullsFirst ? " IS NOT NULL, " : " IS NULL, ") + sql;
  }

  private static boolean putsNullsFirst(SqlSyntax syntax, boolean descending) {
    return !syntax.has(Trait.NULLS_SORT_LAST) && syntax.has(Trait.NULLS_SORT_LOW) != descending;
  }
}
