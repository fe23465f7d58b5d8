package dev.waybill.kit.sql.translate;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the source's queries, and writes them in the target's SQL and names. */
final class QueryParser implements ExpressionParser.Context {

  private static final String[] AFTER_FROM = {
    "WHERE",
    "GROUP",
    "HAVING",
    "ORDER",
    "LIMIT",
    "OFFSET",
    "FETCH",
    "WINDOW",
    "QUALIFY",
    "UNION",
    "INTERSECT",
    "EXCEPT",
    "MINUS",
    "WITH",
    ";"
  };
  private static final String[] JOIN_WORDS = {
    "NATURAL", "INNER", "LEFT", "RIGHT", "FULL", "OUTER", "CROSS"
  };

  private final Tokens tokens;
  private final Operators operators;
  private final Translator.Names names;

  QueryParser(Tokens tokens, Operators operators, Translator.Names names) {
    this.tokens = tokens;
    this.operators = operators;
    this.names = names;
  }

  ExpressionParser in(Scope scope) {
    return new ExpressionParser(tokens, operators, scope, this);
  }

  @Override
  public Term subquery(Scope outer) {
    Relation result = enclosedQuery(outer);
    return Term.of(result.sql(), result.attributes().get(0).kind());
  }

  @Override
  public String sequence(List<String> name) {
    return names.sequence(name);
  }

  private Relation enclosedQuery(Scope outer) {
    tokens.expect("(");
    Relation result = query(outer);
    tokens.expect(")");
    return new Relation("(" + result.sql() + ")", result.attributes());
  }

  /** The result has the whole query as its SQL. */
  Relation query(Scope outer) {
    Scope common = new Scope(outer);
    StringBuilder sql = new StringBuilder();
    if (tokens.accept("WITH")) {
      sql.append("WITH ")
          .append(String.join(", ", tokens.list(() -> commonTable(common))))
          .append(' ');
    }
    Scope scope = new Scope(common);
    Relation first = select(scope);
    sql.append(first.sql());
    while (tokens.peek().is("UNION", "INTERSECT", "EXCEPT")) {
      sql.append(' ')
          .append(tokens.next().upperCase())
          .append(tokens.accept("ALL") ? " ALL " : " ");
      tokens.accept("DISTINCT");
      sql.append(select(new Scope(common)).sql());
    }
    if (tokens.accept("ORDER", "BY")) {
      sql.append(" ORDER BY ").append(in(scope).ordering(() -> sortKey(first, scope)));
    }
    return new Relation(sql + limit(), first.attributes());
  }

  private String commonTable(Scope scope) {
    String name = tokens.next().text();
    List<String> columns = columnList();
    tokens.expect("AS");
    Relation query = enclosedQuery(scope);
    List<Relation.Attribute> attributes = renamed(query, columns);
    scope.addCommonTable(name, new Relation(quoted(name), attributes));
    return quoted(name) + heading(attributes, columns) + " AS " + query.sql();
  }

  /** The names in the parentheses that come next, if any do. */
  List<String> columnList() {
    if (!tokens.accept("(")) {
      return List.of();
    }
    List<String> columns = tokens.list(() -> tokens.next().text());
    tokens.expect(")");
    return columns;
  }

  List<Relation.Attribute> renamed(Relation query, List<String> columns) {
    List<Relation.Attribute> attributes = new ArrayList<>(query.attributes());
    for (int i = 0; i < Math.min(columns.size(), attributes.size()); i++) {
      attributes.set(
          i, attribute(columns.get(i), attributes.get(i).kind(), attributes.get(i).caseBlind()));
    }
    return attributes;
  }

  /** The list of columns behind a query's name; empty if the source has none. */
  String heading(List<Relation.Attribute> attributes, List<String> columns) {
    return columns.isEmpty()
        ? ""
        : attributes.stream()
            .map(each -> operators.target().quote(each.targetName()))
            .collect(joining(", ", " (", ")"));
  }

  private Relation.Attribute attribute(String name, ValueKind kind, boolean caseBlind) {
    return new Relation.Attribute(name, names.of(name), kind, caseBlind);
  }

  private String quoted(String name) {
    return operators.target().quote(names.of(name));
  }

  /** A column of the result goes before one of a table. */
  private Term sortKey(Relation result, Scope scope) {
    Token token = tokens.peek();
    Relation.Attribute output =
        tokens.peek(1).is(",", ")", ";", "ASC", "DESC", "NULLS", "LIMIT")
                || tokens.peek(1).type() == Token.Type.END
            ? resultColumn(result, token)
            : null;
    if (output == null) {
      return in(scope).expression();
    }
    tokens.next();
    return Term.of(operators.target().quote(output.targetName()), output.kind());
  }

  private static Relation.@Nullable Attribute resultColumn(Relation result, Token token) {
    return token.type() == Token.Type.NUMBER && token.text().matches("[1-9]\\d{0,3}")
        ? result.attributes().stream()
            .skip(Integer.parseInt(token.text()) - 1)
            .findFirst()
            .orElse(null)
        : token.isName() ? result.find(token.text()) : null;
  }

  private String limit() {
    String offset = tokens.accept("OFFSET") ? count() : null;
    String limit = tokens.accept("LIMIT") ? count() : null;
    if (limit != null && tokens.accept(",")) {
      offset = limit;
      limit = count();
    } else if (tokens.accept("OFFSET")) {
      offset = count();
    }
    return (limit == null ? "" : " LIMIT " + limit) + (offset == null ? "" : " OFFSET " + offset);
  }

  private String count() {
    return operators.number(in(new Scope(null)).expression()).sql();
  }

  private Relation select(Scope scope) {
    if (tokens.peek().is("(")) {
      return enclosedQuery(scope);
    }
    tokens.expect("SELECT");
    String sql = tokens.accept("DISTINCT") ? "SELECT DISTINCT " : "SELECT ";
    tokens.accept("ALL");
    // The select list names what FROM brings, so that is read first.
    int list = tokens.position();
    do {
      tokens.until(
          Stream.concat(Stream.of("FROM", "DISTINCT"), Stream.of(AFTER_FROM))
              .toArray(String[]::new));
    } while (tokens.accept("DISTINCT", "FROM") || tokens.accept("WITH", "TIME"));
    int listEnd = tokens.position();
    String from =
        tokens.accept("FROM") ? " FROM " + String.join(", ", tokens.list(() -> joins(scope))) : "";
    int rest = tokens.position();
    tokens.moveTo(list);
    List<Relation> items = tokens.list(() -> item(scope));
    if (tokens.position() != listEnd) {
      throw tokens.unexpected();
    }
    tokens.moveTo(rest);
    return new Relation(
        sql + items.stream().map(Relation::sql).collect(joining(", ")) + from + filters(in(scope)),
        items.stream().flatMap(item -> item.attributes().stream()).toList());
  }

  private String filters(ExpressionParser parser) {
    return (tokens.accept("WHERE") ? " WHERE " + parser.condition() : "")
        + (tokens.accept("GROUP", "BY")
            ? " GROUP BY " + String.join(", ", tokens.list(() -> parser.expression().sql()))
            : "")
        + (tokens.accept("HAVING") ? " HAVING " + parser.condition() : "");
  }

  private Relation item(Scope scope) {
    String qualifier =
        tokens.peek(1).is(".") && tokens.peek(2).is("*") ? tokens.next().text() : null;
    if (qualifier == null ? tokens.accept("*") : tokens.accept(".", "*")) {
      List<Relation> all = scope.relations(qualifier);
      if (all.isEmpty()) {
        throw tokens.unexpected();
      }
      return new Relation(
          qualifier == null ? "*" : all.get(0).sql() + ".*",
          all.stream().flatMap(relation -> relation.attributes().stream()).toList());
    }
    int start = tokens.position();
    Term term = in(scope).expression();
    String name = alias();
    if (name == null) {
      name = nameOfItem(start);
    } else {
      scope.addAlias(name, term);
    }
    return new Relation(
        term.sql() + " AS " + quoted(name),
        List.of(attribute(name, term.kind(), term.caseBlind())));
  }

  /** An item without an alias is named after its column, or else by its own text. */
  private String nameOfItem(int start) {
    int end = tokens.position();
    tokens.moveTo(start);
    boolean isColumn = tokens.peek().isName();
    List<String> column = isColumn ? tokens.qualifiedName() : List.of();
    isColumn &= tokens.position() == end;
    tokens.moveTo(start);
    String text =
        tokens.rest().substring(0, tokens.peek(end - start - 1).end() - tokens.peek().start());
    tokens.moveTo(end);
    return isColumn ? column.get(column.size() - 1) : text;
  }

  private @Nullable String alias() {
    Token token = tokens.peek();
    boolean isAlias =
        tokens.accept("AS")
            || (token.isName()
                && !token.is(AFTER_FROM)
                && !token.is(JOIN_WORDS)
                && !token.is("FROM", "JOIN", "ON", "USING"));
    return isAlias ? tokens.next().text() : null;
  }

  private String joins(Scope scope) {
    StringBuilder sql = new StringBuilder(source(scope));
    while (tokens.peek().is(JOIN_WORDS) || tokens.peek().is("JOIN")) {
      StringJoiner kind = new StringJoiner(" ");
      while (tokens.peek().is(JOIN_WORDS)) {
        kind.add(tokens.next().upperCase());
      }
      tokens.expect("JOIN");
      String words = kind.add("JOIN").toString();
      String right = source(scope);
      String condition = joinCondition(scope);
      sql.append(' ')
          .append(condition.isEmpty() && words.matches("(INNER )?JOIN") ? "CROSS JOIN" : words)
          .append(' ')
          .append(right)
          .append(condition);
    }
    return sql.toString();
  }

  private String joinCondition(Scope scope) {
    if (tokens.accept("USING")) {
      return columnList().stream().map(this::quoted).collect(joining(", ", " USING (", ")"));
    }
    return tokens.accept("ON") ? " ON " + in(scope).condition() : "";
  }

  private String source(Scope scope) {
    if (tokens.peek().is("(") && !tokens.peek(1).is("SELECT", "WITH")) {
      tokens.next();
      String inner = joins(scope);
      tokens.expect(")");
      return "(" + inner + ")";
    }
    Relation relation;
    String name = "subquery_" + tokens.position();
    if (tokens.peek().is("(")) {
      relation = enclosedQuery(scope);
    } else {
      List<String> parts = tokens.qualifiedName();
      if (tokens.peek().is("(")) {
        throw UntranslatableException.of(
            "the function " + Texts.printable(String.join(".", parts)));
      }
      name = parts.get(parts.size() - 1);
      Relation common = parts.size() == 1 ? scope.commonTable(name) : null;
      relation = common != null ? common : names.relation(parts);
    }
    name = requireNonNullElse(alias(), name);
    scope.add(name, new Relation(quoted(name), relation.attributes()));
    return relation.sql() + " AS " + quoted(name);
  }
}
