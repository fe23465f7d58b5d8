package dev.waybill.kit.sql.translate;

import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word, a quoted name, a literal or a symbol of some SQL.
 *
 * @param text without its quotes and escapes
 * @param start where it starts in the SQL; {@code end} is where the next may
 */
public record Token(Type type, String text, int start, int end) {

  /** What a token is. */
  public enum Type {
    WORD,
    QUOTED,
    STRING,
    NUMBER,
    SYMBOL,
    END
  }

  private static final String MAY_START_BLANK = "\t\n\u000b\f\r-/";
  private static final String ALWAYS_ALONE = "(),;";
  private static final Pattern BLANK = Pattern.compile("(?:\\s++|--[^\\n]*+|(?s:/\\*.*?\\*/))++");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_\\P{ASCII}][\\w$\\P{ASCII}]*+");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern SYMBOL =
      Pattern.compile("(?s)<=>|!~~\\*?|~~\\*?|::|\\|\\||//|[<>!=]=|<>|->>?|<<|>>|.");
  private static final Pattern DOLLAR_QUOTED = Pattern.compile("(?s)(\\$\\w*+\\$)(.*?)\\1");

  /** Cuts SQL into tokens, without its comments. The last is of the type END. */
  public static List<Token> all(String sql, SqlSyntax syntax) {
    List<Token> tokens = new ArrayList<>();
    Matcher next = BLANK.matcher(sql);
    int at = 0;
    while (at < sql.length()) {
      if (sql.charAt(at) == ' ') {
        at++;
      } else if (MAY_START_BLANK.indexOf(sql.charAt(at)) >= 0 && looksAt(next, BLANK, at)) {
        at = next.end();
      } else {
        tokens.add(read(sql, at, next, syntax));
        at = tokens.get(tokens.size() - 1).end();
      }
    }
    tokens.add(new Token(Type.END, "", sql.length(), sql.length()));
    return tokens;
  }

  private static boolean looksAt(Matcher next, Pattern pattern, int at) {
    return next.usePattern(pattern).region(at, next.regionEnd()).lookingAt();
  }

  private static Token read(String sql, int at, Matcher next, SqlSyntax syntax) {
    char first = sql.charAt(at);
    boolean escapes = syntax.has(Trait.BACKSLASH_ESCAPES);
    if (ALWAYS_ALONE.indexOf(first) >= 0) {
      return new Token(Type.SYMBOL, String.valueOf(first), at, at + 1);
    } else if (first == '\'') {
      return quoted(Type.STRING, sql, at, at, '\'', escapes);
    } else if (first == '"' || first == '`') {
      return quoted(Type.QUOTED, sql, at, at, first, false);
    } else if (first == '[' && syntax.has(Trait.BRACKETED_NAMES)) {
      return quoted(Type.QUOTED, sql, at, at, ']', false);
    } else if (first == '$'
        && syntax.has(Trait.DOLLAR_QUOTES)
        && looksAt(next, DOLLAR_QUOTED, at)) {
      return new Token(Type.STRING, next.group(2), at, next.end());
    } else if (looksAt(next, WORD, at)) {
      // N, E or the name of a character set may stand before a string.
      return sql.startsWith("'", next.end()) && next.group().matches("[NnEe]|_\\w+")
          ? quoted(Type.STRING, sql, at, next.end(), '\'', escapes || next.group().matches("[Ee]"))
          : new Token(Type.WORD, next.group(), at, next.end());
    }
    Type type = looksAt(next, NUMBER, at) ? Type.NUMBER : Type.SYMBOL;
    if (type == Type.SYMBOL) {
      looksAt(next, SYMBOL, at);
    }
    return new Token(type, next.group(), at, next.end());
  }

  private static Token quoted(
      Type type, String sql, int start, int opening, char closing, boolean escapes) {
    StringBuilder text = new StringBuilder();
    int at = opening + 1;
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      if (escapes && c == '\\' && at < sql.length()) {
        text.append(unescaped(sql.charAt(at++)));
      } else if (c != closing) {
        text.append(c);
      } else if (at < sql.length() && sql.charAt(at) == closing) {
        text.append(sql.charAt(at++));
      } else {
        break;
      }
    }
    return new Token(type, text.toString(), start, at);
  }

  private static String unescaped(char c) {
    return switch (c) {
      case '0' -> "\0";
      case 'b' -> "\b";
      case 'n' -> "\n";
      case 'r' -> "\r";
      case 't' -> "\t";
      case 'Z' -> "\032";
      // LIKE needs these escapes.
      case '%', '_' -> "\\" + c;
      default -> String.valueOf(c);
    };
  }

  /** Whether it is one of these keywords or symbols. */
  public boolean is(String... words) {
    return (type == Type.WORD || type == Type.SYMBOL)
        && Arrays.stream(words).anyMatch(text::equalsIgnoreCase);
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED;
  }

  public String upperCase() {
    return text.toUpperCase(Locale.ROOT);
  }
}
