package dev.waybill.ducklake;

import static dev.waybill.api.type.UniqueNames.fold;

import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.duckdb.SqlTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds, in a user's SQL, comparisons of a column with a constant that every wanted row meets. It
 * knows few spellings: what it does not recognise only means that more files are read.
 */
final class Comparisons {
  /**
   * @param constant SQL
   */
  record Comparison(Field field, String operator, String constant) {}

  private static final Pattern CONSTANT =
      Pattern.compile(
          "(?is)-?\\d+(\\.\\d+)?|true|false|((date|timestamp|timestamptz)\\s*)?'([^']|'')*+'");

  private Comparisons() {}

  static List<Comparison> ofCondition(String condition, LakeTable table) {
    SqlTokens tokens = new SqlTokens(condition);
    return of(tokens, 0, table, table.name().name());
  }

  /** Those of {@code FROM table WHERE ...}, if that is the query's only use of the table. */
  static List<Comparison> ofQuery(SqlTokens tokens, LakeTable table) {
    List<Integer> uses =
        IntStream.range(0, tokens.size())
            .filter(i -> isName(tokens.get(i), table.name().name()) && !tokens.get(i + 1).is("."))
            .boxed()
            .toList();
    if (uses.size() != 1) {
      return List.of();
    }
    int name = uses.get(0);
    if (!tokens.get(tokens.get(name - 1).is(".") ? name - 3 : name - 1).is("from")) {
      return List.of();
    }
    int last =
        tokens.get(name + 1).is("where")
            ? name
            : tokens.get(name + 1).is("as") ? name + 2 : name + 1;
    return tokens.get(last + 1).is("where")
        ? of(tokens, last + 2, table, tokens.get(last).unquoted())
        : List.of();
  }

  private static boolean isName(SqlTokens.Token token, String name) {
    return fold(token.unquoted()).equals(fold(name));
  }

  private static List<Comparison> of(SqlTokens tokens, int from, LakeTable table, String alias) {
    List<Comparison> found = new ArrayList<>();
    int start = from;
    boolean between = false;
    for (int i = from; ; i++) {
      SqlTokens.Token token = tokens.get(i);
      boolean ends =
          i >= tokens.size()
              || token.nesting() < 0
              || token.is(
                  "group",
                  "order",
                  "limit",
                  "having",
                  "qualify",
                  "window",
                  "union",
                  "except",
                  "intersect",
                  ";");
      if (token.is("or", "case", "lambda")) {
        return List.of();
      }
      if (token.nesting() > 0) {
        i = tokens.closing(i);
      } else if (token.is("between")) {
        between = true;
      } else if (between && token.is("and")) {
        between = false;
      } else if (ends || token.is("and")) {
        boolean qualified = tokens.get(start + 1).is(".") && isName(tokens.get(start), alias);
        addTerm(tokens, qualified ? start + 2 : start, i, table, found);
        start = i + 1;
      }
      if (ends) {
        return found;
      }
    }
  }

  private static void addTerm(
      SqlTokens tokens, int start, int end, LakeTable table, List<Comparison> found) {
    String word = tokens.get(start).text();
    Field field =
        word.matches("(?s)['\\d].*|(?i:true|false|null|current_\\w+)")
            ? null
            : Field.find(table.fields(), tokens.get(start).unquoted());
    if (field == null) {
      return;
    }
    int next = start + 1;
    if (tokens.get(next).is("between")) {
      int and =
          IntStream.range(next, end).filter(i -> tokens.get(i).is("and")).findFirst().orElse(end);
      String low = tokens.text(next + 1, and);
      String high = tokens.text(and + 1, end);
      if (isComparable(field, low) && isComparable(field, high)) {
        found.addAll(List.of(new Comparison(field, ">=", low), new Comparison(field, "<=", high)));
      }
      return;
    }
    while (tokens.get(next).is("<", ">", "=")) {
      next++;
    }
    String operator = tokens.text(start + 1, next);
    String constant = tokens.text(next, end);
    if (operator.matches("[<>]=?|=") && isComparable(field, constant)) {
      found.add(new Comparison(field, operator, constant));
    }
  }

  /** Whether the comparison keeps the column's own order, which casting the column may not. */
  private static boolean isComparable(Field field, String constant) {
    if (!CONSTANT.matcher(constant).matches()) {
      return false;
    }
    TypeKind kind = field.type().kind();
    String start = constant.toLowerCase(Locale.ROOT);
    if (start.startsWith("date") || start.startsWith("timestamp")) {
      return kind == TypeKind.TIMESTAMPTZ
          || ((kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP)
              && !start.startsWith("timestamptz"));
    }
    return start.startsWith("'") || kind.isNumber() || kind == TypeKind.BOOLEAN;
  }
}
