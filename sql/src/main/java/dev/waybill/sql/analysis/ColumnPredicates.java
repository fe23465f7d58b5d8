package dev.waybill.sql.analysis;

import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, in a user's SQL, comparisons of a column with constants that every wanted row meets. It
 * knows few spellings: what it does not recognise only means that more is read.
 */
public final class ColumnPredicates {
  private ColumnPredicates() {}

  /** Those of a request's condition, and of a cursor's bound. */
  public static List<ColumnPredicate> of(
      ReadRequest request, @Nullable LowerBound bound, List<Column> columns) {
    // A declared type changes what a comparison means, and a select list what a cursor does.
    List<Column> unchanged =
        columns.stream()
            .filter(
                column ->
                    requireNonNullElse(request.declaredType(column.name()), column.type())
                        .equals(column.type()))
            .toList();
    List<ColumnPredicate> found =
        new ArrayList<>(request.where() == null ? List.of() : of(request.where(), null, unchanged));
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
      SqlTokens tokens, String table, List<Column> columns) {
    List<Integer> uses =
        IntStream.range(0, tokens.size())
            .filter(
                i ->
                    fold(tokens.get(i).unquoted()).equals(fold(table))
                        && !tokens.get(i + 1).is("."))
            .boxed()
            .toList();
    if (uses.size() != 1) {
      return List.of();
    }
    int name = uses.get(0);
    int last =
        tokens.get(name + 1).is("where")
            ? name
            : tokens.get(name + 1).is("as") ? name + 2 : name + 1;
    if (!tokens.get(tokens.get(name - 1).is(".") ? name - 3 : name - 1).is("from")
        || !tokens.get(last + 1).is("where")) {
      return List.of();
    }
    int end = last + 2;
    while (end < tokens.size() && !endsCondition(tokens.get(end))) {
      end = (tokens.get(end).nesting() > 0 ? tokens.closing(end) : end) + 1;
    }
    return of(
        tokens.text(last + 2, Math.min(end, tokens.size())), tokens.get(last).unquoted(), columns);
  }

  private static boolean endsCondition(SqlTokens.Token token) {
    return token.nesting() < 0
        || token
            .text()
            .matches("(?i)group|order|limit|having|qualify|window|union|except|intersect|;");
  }

  private static List<ColumnPredicate> of(
      String condition, @Nullable String alias, List<Column> columns) {
    List<ColumnPredicate> found = new ArrayList<>();
    for (SqlTokens whole : SqlTokens.conjuncts(condition)) {
      SqlTokens term =
          alias != null && names(whole.get(0), alias) && whole.get(1).is(".")
              ? new SqlTokens(whole.text(2, whole.size()))
              : whole;
      for (Column column : columns) {
        String possible =
            names(term.get(0), column.name()) && isOrdered(column.type())
                ? possible(term, column.type())
                : null;
        if (possible != null) {
          found.add(new ColumnPredicate(column, possible, false));
        }
      }
    }
    return found;
  }

  private static boolean names(SqlTokens.Token token, String name) {
    return fold(token.unquoted()).equals(fold(name))
        && token.text().matches("(?is)\".*|(?!(true|false|null|not|current_\\w+)$)[\\p{L}_].*");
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

  /** Null unless the condition compares its first token with constants. */
  private static @Nullable String possible(SqlTokens condition, DataType type) {
    SqlTokens.Token operator = condition.get(1);
    int end = condition.size();
    if (operator.is("<", ">", "=")) {
      boolean orEqual = condition.get(2).is("=");
      String value = constant(condition, orEqual ? 3 : 2, end, type);
      if (value == null) {
        return null;
      }
      return operator.is("=")
          ? ColumnPredicate.overlaps(value, value)
          : (operator.is("<") ? "low <" : "high >") + (orEqual ? "= " : " ") + value;
    }
    boolean list = operator.is("in") && condition.closing(2) == end - 1 && condition.get(2).is("(");
    if (!list && !operator.is("between")) {
      return null;
    }
    List<String> values = new ArrayList<>();
    int last = list ? end - 1 : end;
    for (int start = list ? 3 : 2, i = start; i <= last; i++) {
      if (i == last || condition.get(i).is(list ? "," : "and")) {
        String value = constant(condition, start, i, type);
        if (value == null) {
          return null;
        }
        values.add(value);
        start = i + 1;
      }
    }
    // DuckDB casts all the values to one type, which must not be another than each has alone.
    if (values.stream().map(ColumnPredicates::spelling).distinct().count() > 1) {
      return null;
    }
    if (!list) {
      return values.size() == 2 ? ColumnPredicate.overlaps(values.get(0), values.get(1)) : null;
    }
    StringJoiner any = new StringJoiner(" OR ");
    values.forEach(value -> any.add(ColumnPredicate.overlaps(value, value)));
    return any.toString();
  }

  private static String spelling(String constant) {
    return UniqueNames.fold(constant.replaceAll("(?s)'.*'", "'").replaceAll("[-+.\\d\\s]", ""));
  }

  /** A literal with which a column of this type compares in its own order. */
  private static @Nullable String constant(SqlTokens tokens, int from, int to, DataType type) {
    String text = tokens.text(from, to);
    boolean endsInString = tokens.get(to - 1).text().startsWith("'");
    boolean instant = type.kind() == TypeKind.TIMESTAMPTZ;
    boolean time = instant || type.kind() == TypeKind.DATE || type.kind() == TypeKind.TIMESTAMP;
    boolean typedTime =
        time
            && to - from == 2
            && (tokens.get(from).is("date", "timestamp")
                || (instant && tokens.get(from).is("timestamptz")));
    boolean fits =
        endsInString
            ? to - from == 1 || typedTime
            : type.kind() == TypeKind.BOOLEAN
                ? text.matches("(?i)true|false")
                : type.kind().isNumber() && text.matches("[-+]?\\d+(\\.\\d+)?");
    return fits ? text : null;
  }
}
