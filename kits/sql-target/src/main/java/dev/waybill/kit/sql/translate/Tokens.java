package dev.waybill.kit.sql.translate;

import dev.waybill.api.Texts;
import dev.waybill.api.schema.SqlSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads the tokens of some SQL in turn. */
public final class Tokens {

  private final String sql;
  private final List<Token> tokens;
  private int position;

  public Tokens(String sql, SqlSyntax syntax) {
    this.sql = sql;
    tokens = Token.all(sql, syntax);
  }

  public Token peek() {
    return peek(0);
  }

  public Token peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }

  public Token next() {
    Token token = peek();
    if (atEnd()) {
      throw unexpected();
    }
    position++;
    return token;
  }

  public boolean atEnd() {
    return peek().type() == Token.Type.END;
  }

  /** Passes over these keywords or symbols, if they come next and in this order. */
  public boolean accept(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!peek(i).is(words[i])) {
        return false;
      }
    }
    position += words.length;
    return true;
  }

  public void expect(String... words) {
    if (!accept(words)) {
      throw unexpected();
    }
  }

  void expectEnd() {
    accept(";");
    if (!atEnd()) {
      throw unexpected();
    }
  }

  UntranslatableException unexpected() {
    return UntranslatableException.of(
        atEnd() ? "SQL that ends so" : "the SQL at " + Texts.quote(Texts.shorten(rest(), 30)));
  }

  /** The SQL from the next token on. */
  public String rest() {
    return sql.substring(peek().start());
  }

  /** The parts of a name with dots in it. A dot before an asterisk is left. */
  List<String> qualifiedName() {
    if (!peek().isName()) {
      throw unexpected();
    }
    List<String> parts = new ArrayList<>(List.of(next().text()));
    while (peek(1).isName() && accept(".")) {
      parts.add(next().text());
    }
    return parts;
  }

  /** Reads items with commas between them. */
  public <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  /**
   * Passes over all before one of some words, a closing parenthesis or the end, and returns its
   * SQL. What stands in parentheses is passed over whole.
   */
  public String until(String... words) {
    int start = peek().start();
    int end = start;
    for (int depth = 0; !atEnd() && (depth > 0 || !(peek().is(")") || peek().is(words))); ) {
      Token token = next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      end = token.end();
    }
    return sql.substring(start, end);
  }

  /** Passes over a pair of parentheses, and returns the SQL between them. */
  public String enclosed() {
    expect("(");
    String inner = until();
    expect(")");
    return inner;
  }

  int position() {
    return position;
  }

  void moveTo(int earlierOrLater) {
    position = earlierOrLater;
  }
}
