package dev.waybill.sql.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * SQL cut into words, quoted texts and signs, without its comments. Only for what {@link SqlTree}
 * cannot do: cutting a script, finding a span to rewrite, and SQL that has no tree or is of another
 * dialect.
 */
final class SqlTokens {
  private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
  private static final String SPACE = "\\s\\p{Z}\\x{200B}-\\x{200F}\\x{2060}\\x{FEFF}";
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?<blank>[" + SPACE + "]++|--[^\\r\\n]*+)",
              "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'",
              "'(?:[^']++|'')*+'",
              "\"(?:[^\"]++|\"\")*+\"",
              "(?<tag>\\$(?:[" + LETTER + "][" + LETTER + "0-9]*+)?\\$).*?\\k<tag>",
              "[" + LETTER + "0-9][" + LETTER + "0-9$&&[^" + SPACE + "]]*+",
              ":=|=>|::|."),
          Pattern.DOTALL);

  /** A token, and where in the SQL it starts. */
  record Token(String text, int start) {
    int end() {
      return start + text.length();
    }

    /** Whether this is one of these signs or unquoted words, in any letter case. */
    boolean is(String... words) {
      return Arrays.stream(words).anyMatch(text::equalsIgnoreCase);
    }

    /** The text that a name or a plain string stands for. */
    String unquoted() {
      if (text.length() < 2 || (!text.startsWith("'") && !text.startsWith("\""))) {
        return text;
      }
      String quote = text.substring(0, 1);
      return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    /** 1 if it opens a bracket, -1 if it closes one. */
    int nesting() {
      return (is("(", "[", "{") ? 1 : 0) - (is(")", "]", "}") ? 1 : 0);
    }
  }

  private static final Token NONE = new Token("", 0);

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();

  SqlTokens(String sql) {
    this.sql = sql;
    Matcher token = TOKEN.matcher(sql);
    int position = 0;
    while (position < sql.length()) {
      if (sql.startsWith("/*", position)) {
        position = afterComment(position);
      } else if (token.region(position, sql.length()).lookingAt()) {
        if (token.start("blank") < 0) {
          tokens.add(new Token(token.group(), position));
        }
        position = token.end();
      }
    }
  }

  /** Comments nest. One that never ends stays a token, for the parser to refuse. */
  private int afterComment(int start) {
    int depth = 0;
    for (int position = start; position < sql.length(); position++) {
      if (sql.startsWith("/*", position) || sql.startsWith("*/", position)) {
        depth += sql.charAt(position++) == '/' ? 1 : -1;
        if (depth == 0) {
          return position + 1;
        }
      }
    }
    tokens.add(new Token(sql.substring(start), start));
    return sql.length();
  }

  List<Token> all() {
    return Collections.unmodifiableList(tokens);
  }

  int size() {
    return tokens.size();
  }

  /** The token at an index; an empty one before the first and after the last. */
  Token get(int index) {
    return index < 0 || index >= tokens.size() ? NONE : tokens.get(index);
  }

  /** The SQL from one token up to, but not including, another. */
  String text(int from, int to) {
    return from >= to ? "" : sql.substring(get(from).start(), get(to - 1).end());
  }

  /** The index of the bracket that closes the one at {@code open}, or the size if none does. */
  int closing(int open) {
    int depth = 0;
    for (int index = open; index < size(); index++) {
      depth += get(index).nesting();
      if (depth == 0) {
        return index;
      }
    }
    return size();
  }

  /** The index after the last token that is no closing semicolon. */
  int endOfStatement() {
    int end = size();
    while (get(end - 1).is(";")) {
      end--;
    }
    return end;
  }

  /** Each word or quoted text, after those that dots join to it. */
  List<List<String>> dottedNames() {
    List<List<String>> names = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      List<String> steps = new ArrayList<>(List.of(get(i).unquoted()));
      for (int dot = i - 1; get(dot).is("."); dot -= 2) {
        steps.add(0, get(dot - 1).unquoted());
      }
      names.add(steps);
    }
    return names;
  }

  /** Whether a name that is no function's follows one of these words. */
  boolean hasNameAfter(String... words) {
    return IntStream.range(0, size())
        .anyMatch(
            i ->
                get(i).is(words)
                    && get(i + 1).text().matches("(?s)[\"\\p{L}_].*")
                    && !get(i + 2).is("("));
  }

  /** The words that stand where an alias may. */
  List<String> possibleAliases() {
    return IntStream.range(0, size())
        .filter(
            i ->
                get(i - 1).is("as", ")", "]", "end")
                    || get(i - 1).text().matches("(?s)['\\d].*")
                    || get(i + 1).is(":"))
        .mapToObj(i -> get(i).unquoted())
        .toList();
  }
}
