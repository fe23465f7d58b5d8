package dev.waybill.kit.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax.Trait;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Writes the source's comparisons so that they give the same answers in the target. */
record Comparisons(Operators operators) {

  Term compare(Term left, String operator, Term right) {
    List<Term> both = comparable(List.of(left, right));
    if (both.get(0).kind() == ValueKind.LABEL && !operator.matches("=|<>")) {
      throw UntranslatableException.of("the order of an enum's labels");
    }
    String own = isDayBesideTime(left, right) ? atStartOfDay(operator) : operator;
    return Term.condition(both.get(0).sql() + " " + own + " " + both.get(1).sql());
  }

  private boolean isDayBesideTime(Term time, Term day) {
    return operators.source().has(Trait.TIMES_AS_TEXT)
        && time.kind() == ValueKind.TIMESTAMP
        && day.isLiteral("\\d{4}-\\d\\d-\\d\\d");
  }

  /** As text, midnight comes after its day. */
  private static String atStartOfDay(String operator) {
    return switch (operator) {
      case ">", ">=" -> ">=";
      case "<", "<=" -> "<";
      default -> throw UntranslatableException.of("a time that is to equal a day");
    };
  }

  Term same(Term left, Term right) {
    return operators.apply(
        SqlFunction.SAME, ValueKind.BOOLEAN, comparable(List.of(left, right)).toArray(Term[]::new));
  }

  Term in(Term value, List<Term> choices) {
    List<String> all =
        comparable(Stream.concat(Stream.of(value), choices.stream()).toList()).stream()
            .map(Term::sql)
            .toList();
    return Term.condition(
        "%s IN (%s)".formatted(all.get(0), String.join(", ", all.subList(1, all.size()))));
  }

  private List<Term> comparable(List<Term> terms) {
    List<Term> unified = operators.unify(terms);
    if (Operators.commonKind(terms) != ValueKind.TEXT) {
      return unified;
    } else if (terms.stream().anyMatch(term -> term.kind().isNumber())
        && !operators.source().has(Trait.LOOSE_TYPES)) {
      throw UntranslatableException.of("a comparison of a text with a number");
    } else if (terms.stream().anyMatch(term -> term.isLiteral("(?s).* "))) {
      throw UntranslatableException.of("a comparison with a text that ends in a space");
    }
    boolean ignoresCase =
        terms.stream().anyMatch(Term::caseBlind)
            && !terms.stream().skip(1).allMatch(term -> term.isLiteral("(?s)\\P{L}*"));
    return ignoresCase ? unified.stream().map(this::lower).toList() : unified;
  }

  /** PostgreSQL finds no collation for a lone string in a generated column. */
  private Term lower(Term text) {
    return text.isLiteral("\\p{ASCII}*")
        ? operators.string(requireNonNull(text.literal()).toLowerCase(Locale.ROOT))
        : operators.apply(SqlFunction.LOWER, ValueKind.TEXT, text);
  }

  /** Systems differ in their escapes and in letter case, so the pattern must be there to see. */
  Term like(Term value, Term pattern, boolean ignoresCase) {
    if (!pattern.isString() || !pattern.isLiteral("(?s)[^\\\\\\[]*")) {
      throw UntranslatableException.of("LIKE with escapes, or with a pattern that is no string");
    }
    Term subject = operators.text(value);
    boolean blind =
        ignoresCase || value.caseBlind() || operators.source().has(Trait.LIKE_IGNORES_CASE);
    if (pattern.isLiteral("(?s)\\P{L}*")
        || blind == operators.target().syntax().has(Trait.LIKE_IGNORES_CASE)) {
      return Term.condition(subject.sql() + " LIKE " + pattern.sql());
    } else if (!blind) {
      throw new UntranslatableException(
          "LIKE ignores letter case in " + operators.target().syntax().system());
    }
    return Term.condition(lower(subject).sql() + " LIKE " + lower(pattern).sql());
  }
}
