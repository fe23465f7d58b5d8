package dev.waybill.kit.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Texts;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes the source's operators and casts so that they mean the same in the target. */
record Operators(SqlSyntax source, TargetSql target) {

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d|\\*|\\|\\|)\\}");
  private static final String NUMBER = "-?\\d+(\\.\\d+)?";

  Term string(String text) {
    if (text.contains("\0")) {
      throw UntranslatableException.of("a text with a NUL character");
    } else if (text.isEmpty() && source.has(Trait.EMPTY_TEXT_IS_NULL)) {
      return Term.NULL;
    }
    return new Term(target.literal(text), ValueKind.TEXT, text, false);
  }

  /** Calls a function on arguments that are of the right kinds already. */
  Term apply(SqlFunction function, ValueKind result, Term... arguments) {
    String template = target.template(function);
    if (template == null) {
      throw new UntranslatableException(
          "%s has no function like %s"
              .formatted(target.syntax().system(), function.name().toLowerCase(Locale.ROOT)));
    }
    List<String> sql = Arrays.stream(arguments).map(Term::sql).toList();
    return new Term(
        PLACEHOLDER
            .matcher(template)
            .replaceAll(
                place ->
                    Matcher.quoteReplacement(
                        switch (place.group(1)) {
                          case "*" -> String.join(", ", sql);
                          case "||" -> String.join(" || ", sql);
                          default -> sql.get(Integer.parseInt(place.group(1)));
                        })),
        result,
        null,
        result == ValueKind.TEXT && Arrays.stream(arguments).anyMatch(Term::caseBlind));
  }

  /** A value as a condition. */
  Term condition(Term term) {
    return term.kind().isNumber() && !term.isLiteral("[01]")
        ? Term.condition(term.sql() + " <> 0")
        : convert(term, ValueKind.BOOLEAN);
  }

  Term number(Term term) {
    if (term.kind() == ValueKind.BOOLEAN) {
      return target.syntax().has(Trait.STRICT_BOOLEANS)
          ? Term.of("CAST(%s AS INTEGER)".formatted(term.sql()), ValueKind.INTEGER)
          : term.as(ValueKind.INTEGER);
    }
    return term.kind().isNumber() ? term : convert(term, ValueKind.DECIMAL);
  }

  /** A value as text, if every system spells it alike. */
  Term text(Term term) {
    if (term.literal() != null) {
      return string(term.literal());
    }
    boolean spelledAlike =
        switch (term.kind()) {
          case INTEGER, LABEL, DATE -> true;
          case DECIMAL ->
              !source.has(Trait.DECIMALS_BY_VALUE) && !target.syntax().has(Trait.DECIMALS_BY_VALUE);
          default -> false;
        };
    return spelledAlike
        ? apply(SqlFunction.TO_TEXT, ValueKind.TEXT, term)
        : convert(term, ValueKind.TEXT);
  }

  /** A value as one of a kind, where the source takes it for that without a cast. */
  Term convert(Term term, ValueKind kind) {
    ValueKind own = term.kind();
    if (own == kind || own == ValueKind.NULL || (own.isNumber() && kind.isNumber())) {
      return term;
    } else if (kind == ValueKind.BOOLEAN && term.isLiteral("(?i)[01tf]|true|false")) {
      return term.isLiteral("(?i)[1t].*") ? Term.TRUE : Term.FALSE;
    } else if (kind.isNumber() && term.isLiteral(NUMBER)) {
      return Term.number(requireNonNull(term.literal()));
    } else if (kind.isNumber() && own == ValueKind.BOOLEAN) {
      return number(term);
    } else if (kind.isDated() && own.isDated()) {
      return term;
    } else if (term.literal() != null && takesString(kind, term)) {
      // Where times are compared as text, a day is less than its midnight.
      boolean addsTime =
          kind == ValueKind.TIMESTAMP
              && target.syntax().has(Trait.TIMES_AS_TEXT)
              && term.isLiteral("[\\d-]{10}");
      return string(term.literal() + (addsTime ? " 00:00:00" : "")).as(kind);
    }
    throw UntranslatableException.of(
        "%s in the place of %s"
            .formatted(
                term.literal() == null ? own.label() : Texts.quote(term.literal()), kind.label()));
  }

  /** A word such as "now" is a time in some systems, which would be fixed when the DDL runs. */
  private static boolean takesString(ValueKind kind, Term literal) {
    return switch (kind) {
      case TEXT, LABEL, JSON -> true;
      case DATE, TIMESTAMP -> literal.isLiteral("(?!0000)\\d{4}-\\d\\d-\\d\\d.*");
      case TIME -> literal.isLiteral("\\d\\d:\\d\\d.*");
      default -> false;
    };
  }

  /** Gives values one kind, as a comparison or the branches of a CASE need. */
  List<Term> unify(List<Term> terms) {
    ValueKind kind = commonKind(terms);
    return terms.stream()
        .map(
            term ->
                kind == ValueKind.TEXT && term.kind() == ValueKind.LABEL
                    ? text(term)
                    : convert(term, kind))
        .toList();
  }

  /** The first kind that is no literal's, made as wide as the others need. */
  static ValueKind commonKind(List<Term> terms) {
    List<Term> typed = terms.stream().filter(term -> term.kind() != ValueKind.NULL).toList();
    Term first =
        Stream.concat(typed.stream().filter(term -> term.literal() == null), typed.stream())
            .findFirst()
            .orElse(Term.NULL);
    ValueKind kind = first.kind();
    for (Term term : typed) {
      ValueKind other = term.kind();
      boolean widens =
          (other.isNumber() && kind.isNumber() && other.compareTo(kind) > 0)
              || (other.isNumber() && kind == ValueKind.BOOLEAN && !term.isLiteral("[01]"))
              || (other == ValueKind.TIMESTAMP && kind == ValueKind.DATE)
              || (other == ValueKind.TEXT && kind == ValueKind.LABEL && term.literal() == null);
      kind = widens ? other : kind;
    }
    return kind;
  }

  Term not(Term term) {
    return Term.condition("NOT " + condition(term).sql());
  }

  Term concat(List<Term> terms, boolean skipsNulls) {
    Stream<Term> texts = terms.stream().map(this::text);
    if (skipsNulls && target.template(SqlFunction.CONCAT_PRESENT) == null) {
      Term empty = Term.of(target.literal(""), ValueKind.TEXT);
      return concat(
          texts.map(text -> apply(SqlFunction.COALESCE, ValueKind.TEXT, text, empty)).toList(),
          false);
    }
    return apply(
        skipsNulls ? SqlFunction.CONCAT_PRESENT : SqlFunction.CONCAT,
        ValueKind.TEXT,
        texts.toArray(Term[]::new));
  }

  /** For +, - and *. */
  Term arithmetic(Term left, String operator, Term right) {
    if (left.kind().isDated() && right.kind() == ValueKind.INTERVAL && !operator.equals("*")) {
      Term time =
          Term.of("(%s %s %s)".formatted(left.sql(), operator, right.sql()), ValueKind.TIMESTAMP);
      return left.kind() == ValueKind.DATE
              && source.has(Trait.DATES_STAY_DATES)
              && right.sql().matches(".*(DAY|MONTH|YEAR)")
          ? apply(SqlFunction.TO_DATE, ValueKind.DATE, time)
          : time;
    }
    Term first = number(left);
    Term second = number(right);
    ValueKind kind = commonKind(List.of(first, second));
    if (kind == ValueKind.INTEGER
        && source.has(Trait.WIDE_INTEGERS)
        && !target.syntax().has(Trait.WIDE_INTEGERS)) {
      first = apply(SqlFunction.TO_BIGINT, kind, first);
    }
    return Term.of("(%s %s %s)".formatted(first.sql(), operator, second.sql()), kind);
  }

  /**
   * For /, and for the operators that divide integers whatever the system's rule.
   *
   * @param function DIVIDE for /, and otherwise DIVIDE_INTEGERS or REMAINDER
   */
  Term divide(Term left, SqlFunction function, Term right) {
    Term dividend = number(left);
    Term divisor = number(right);
    ValueKind kind = commonKind(List.of(dividend, divisor));
    boolean mayBeWhole =
        Stream.of(dividend, divisor)
            .allMatch(term -> term.literal() == null || term.kind() == ValueKind.INTEGER);
    if (function != SqlFunction.DIVIDE && kind != ValueKind.INTEGER) {
      throw UntranslatableException.of("a whole quotient or a remainder of fractions");
    } else if (kind == ValueKind.DECIMAL && mayBeWhole && source.has(Trait.DECIMALS_BY_VALUE)) {
      throw new UntranslatableException(
          source.system()
              + " drops the fraction of this quotient for some values and not for others");
    }
    if (source.has(Trait.NULL_FOR_ZERO_DIVISOR) && !divisor.isLiteral(".*[1-9].*")) {
      divisor = apply(SqlFunction.NULL_IF, divisor.kind(), divisor, Term.number("0"));
    }
    if (function == SqlFunction.DIVIDE && kind == ValueKind.INTEGER) {
      return source.has(Trait.INTEGER_DIVISION)
          ? apply(SqlFunction.DIVIDE_INTEGERS, kind, dividend, divisor)
          : apply(function, ValueKind.DECIMAL, dividend, divisor);
    }
    return kind == ValueKind.FLOAT
        ? Term.of(
            "(%s / %s)"
                .formatted(apply(SqlFunction.TO_DOUBLE, kind, dividend).sql(), divisor.sql()),
            kind)
        : apply(function, kind, dividend, divisor);
  }

  /** An interval of one unit, from a number and a word such as {@code days}. */
  Term interval(String amount, String unit) {
    String singular =
        unit.toUpperCase(Locale.ROOT).replaceFirst("S$", "").replaceFirst("^MON$", "MONTH");
    if (!amount.matches("[+-]?\\d+") || !singular.matches("SECOND|MINUTE|HOUR|DAY|MONTH|YEAR")) {
      throw UntranslatableException.of("the interval " + Texts.quote(amount + " " + unit));
    } else if (target.syntax().has(Trait.TIMES_AS_TEXT)) {
      throw new UntranslatableException(target.syntax().system() + " has no intervals");
    }
    return Term.of(
        "INTERVAL '%s' %s".formatted(amount.replace("+", ""), singular), ValueKind.INTERVAL);
  }

  /** An interval from a text such as {@code 3 days} or {@code 02:00:00}. */
  Term interval(String text) {
    String[] words = text.strip().split(" +", 2);
    return text.matches("\\d\\d:\\d\\d:\\d\\d")
        ? interval(
            String.valueOf(
                Duration.parse(text.replaceFirst("(..):(..):(..)", "PT$1H$2M$3S")).toSeconds()),
            "SECOND")
        : interval(words[0], words.length > 1 ? words[1] : "");
  }

  /**
   * A cast that is written out.
   *
   * @param sizes the numbers in the type's parentheses
   */
  Term cast(Term term, String type, List<String> sizes) {
    ValueKind kind = ValueKind.named(type);
    ValueKind own = term.kind();
    if (own == ValueKind.NULL || (own == kind && (sizes.isEmpty() || kind.isDated()))) {
      return term;
    } else if (kind == ValueKind.INTERVAL && term.literal() != null) {
      return interval(term.literal());
    } else if (kind == ValueKind.TEXT
        && (sizes.isEmpty() || term.isLiteral("(?s).{0,%s}".formatted(sizes.get(0))))) {
      return text(term);
    } else if (term.isString() && kind != ValueKind.TEXT) {
      Term value = convert(term, kind);
      return value.kind().isNumber() && value.kind() != kind ? cast(value, type, sizes) : value;
    } else if (kind == ValueKind.DECIMAL && own.isNumber() && sizes.size() == 2) {
      return source.has(Trait.DECIMALS_BY_VALUE)
          ? term
          : apply(SqlFunction.ROUND, kind, term, Term.number(sizes.get(1)));
    } else if (kind == ValueKind.DECIMAL && own == ValueKind.INTEGER) {
      return term.as(kind);
    } else if (kind == ValueKind.FLOAT && own.isNumber()) {
      return term.literal() != null ? term.as(kind) : apply(SqlFunction.TO_DOUBLE, kind, term);
    } else if (kind == ValueKind.INTEGER && own == ValueKind.BOOLEAN) {
      return number(term);
    } else if (kind.isDated() && own.isDated()) {
      return apply(
          kind == ValueKind.DATE ? SqlFunction.TO_DATE : SqlFunction.TO_TIMESTAMP, kind, term);
    }
    throw UntranslatableException.of("a cast of %s to %s".formatted(own.label(), type));
  }
}
