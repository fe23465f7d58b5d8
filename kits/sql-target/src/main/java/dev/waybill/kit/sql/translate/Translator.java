package dev.waybill.kit.sql.translate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates the SQL in a source's definitions. It takes only what it knows to mean the same in the
 * target, and throws {@link UntranslatableException} for all else. Within one system, SQL stays as
 * it is.
 */
public final class Translator {

  /** The target's names for the source's. Each method throws if the object is not carried. */
  public interface Names {
    /** For a column or an alias. */
    String of(String name);

    /** For a table or a view, by the parts of its name. */
    Relation relation(List<String> name);

    /** For a sequence, as SQL. */
    String sequence(List<String> name);
  }

  /**
   * A view's translation.
   *
   * @param sql what follows its name in CREATE VIEW
   */
  public record Definition(String sql, List<Relation.Attribute> attributes) {}

  private final Operators operators;
  private final Names names;
  private final boolean sameSystem;

  public Translator(SqlSyntax source, TargetSql target, Names names) {
    this.names = names;
    operators = new Operators(source, target);
    sameSystem = source.system().equals(target.syntax().system());
  }

  public boolean isWithinOneSystem() {
    return sameSystem;
  }

  /** A default, or the expression of a generated column. */
  public String value(String sql, ValueKind column, Relation table) {
    if (sameSystem) {
      return sql;
    }
    Term term = parse(sql, table, null);
    if (column == ValueKind.TEXT) {
      boolean isNow = term.sql().equals(operators.target().template(SqlFunction.UTC_NOW));
      return (isNow ? operators.apply(SqlFunction.UTC_NOW_TEXT, column) : operators.text(term))
          .sql();
    }
    return (column == ValueKind.BOOLEAN
            ? operators.condition(term)
            : operators.convert(term, column))
        .sql();
  }

  /** The expression of a generated column of numbers with so many decimal places. */
  public String rounded(String sql, int places, Relation table) {
    if (sameSystem) {
      return sql;
    }
    Term number = operators.number(parse(sql, table, null));
    return number.kind() == ValueKind.INTEGER
        ? number.sql()
        : new Functions(operators)
            .call(SqlFunction.ROUND, List.of(number, Term.number(String.valueOf(places))))
            .sql();
  }

  /**
   * A check, or the condition of an index.
   *
   * @param subject the column that the word VALUE stands for, if any
   */
  public String condition(String sql, Relation table, @Nullable String subject) {
    return sameSystem ? sql : operators.condition(parse(sql, table, subject)).sql();
  }

  /** An expression of any kind. */
  public String expression(String sql, Relation table) {
    return sameSystem ? sql : parse(sql, table, null).sql();
  }

  /** The start of a column's text. */
  public String prefix(String column, int length, Relation table) {
    Term term = requireNonNull(scopeOf(table).column(null, column, operators.target()));
    return new Functions(operators)
        .call(SqlFunction.LEFT, List.of(term, Term.number(String.valueOf(length))))
        .sql();
  }

  private static Scope scopeOf(Relation table) {
    Scope scope = new Scope(null);
    scope.add("", table);
    return scope;
  }

  private Term parse(String sql, Relation table, @Nullable String subject) {
    Scope scope = scopeOf(table);
    if (subject != null) {
      Term value = requireNonNull(scope.column(null, subject, operators.target()));
      scope = new Scope(null);
      scope.addAlias("VALUE", value);
    }
    Tokens tokens = new Tokens(sql, operators.source());
    Term term = new QueryParser(tokens, operators, names).in(scope).expression();
    tokens.expectEnd();
    return term;
  }

  /** Translates a view from its query, or from its whole CREATE statement. */
  public Definition view(String sql) {
    Tokens tokens = new Tokens(sql, operators.source());
    QueryParser parser = new QueryParser(tokens, operators, names);
    List<String> columns = List.of();
    if (tokens.accept("CREATE")) {
      tokens.until("(", "AS");
      columns = parser.columnList();
      tokens.until("AS");
      tokens.expect("AS");
    }
    if (sameSystem) {
      String heading = columns.stream().map(operators.target()::quote).collect(joining(", "));
      return new Definition(
          (heading.isEmpty() ? "" : " (" + heading + ")") + " AS " + tokens.until(";"), List.of());
    }
    Relation query = parser.query(new Scope(null));
    String checked =
        Stream.of("CASCADED", "LOCAL")
            .filter(scope -> tokens.accept("WITH", scope, "CHECK", "OPTION"))
            .map(" WITH %s CHECK OPTION"::formatted)
            .findFirst()
            .orElse("");
    tokens.expectEnd();
    List<Relation.Attribute> attributes = parser.renamed(query, columns);
    return new Definition(
        parser.heading(attributes, columns) + " AS " + query.sql() + checked, attributes);
  }
}
