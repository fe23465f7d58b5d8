package dev.waybill.sql.analysis;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be told of SQL in any dialect from its words alone, without parsing it. */
public final class SqlText {
  private SqlText() {}

  /**
   * Cuts a script at its semicolons. A statement with a {@code BEGIN ... END} block reaches to the
   * end of the script.
   *
   * @throws LoadException if a statement starts or ends a transaction
   */
  public static List<String> statements(String script) {
    SqlTokens tokens = new SqlTokens(script);
    List<String> statements = new ArrayList<>();
    for (int start = 0; start < tokens.size(); ) {
      int end = start;
      boolean block = tokens.get(start).is("DECLARE");
      boolean mayHoldBlock = tokens.get(start).is("CREATE", "ALTER", "BEGIN", "IF", "WHILE");
      while (end < tokens.size() && (block || !tokens.get(end).is(";"))) {
        block |= mayHoldBlock && tokens.get(end).is("BEGIN");
        end++;
      }
      if (controlsTransaction(tokens.get(start), tokens.get(start + 1))) {
        throw new LoadException(
            ErrorCode.INVALID_SQL,
            "%s starts or ends a transaction, and the statements run as one already; leave it out"
                .formatted(Texts.quote(tokens.get(start).text())));
      }
      if (end > start) {
        statements.add(tokens.text(start, end));
      }
      start = end + 1;
    }
    return statements;
  }

  private static boolean controlsTransaction(SqlTokens.Token first, SqlTokens.Token second) {
    return first.is("COMMIT", "END", "ABORT")
        || (first.is("ROLLBACK") && !second.is("TO"))
        || (first.is("START", "PREPARE") && second.is("TRANSACTION"))
        || (first.is("BEGIN")
            && second.is(
                "",
                ";",
                "TRANSACTION",
                "TRAN",
                "WORK",
                "ISOLATION",
                "READ",
                "IMMEDIATE",
                "DEFERRED",
                "EXCLUSIVE"));
  }

  /** A statement without its closing semicolons; null if there are several. */
  public static @Nullable String singleStatement(String sql) {
    SqlTokens tokens = new SqlTokens(sql);
    int end = tokens.endOfStatement();
    return tokens.all().subList(0, end).stream().anyMatch(token -> token.is(";"))
        ? null
        : tokens.text(0, end);
  }

  /** As it is written; empty if there is none. */
  public static String firstWord(String sql) {
    return new SqlTokens(sql).get(0).text();
  }

  /** All that may be a name, without its quotes. */
  public static List<String> words(String sql) {
    return new SqlTokens(sql)
        .all().stream()
            .filter(token -> !token.text().startsWith("'"))
            .map(SqlTokens.Token::unquoted)
            .toList();
  }

  /** What its plain strings stand for. */
  public static List<String> strings(String sql) {
    return new SqlTokens(sql)
        .all().stream()
            .filter(token -> token.text().startsWith("'"))
            .map(SqlTokens.Token::unquoted)
            .toList();
  }

  /** The items of a list such as {@code "a", "b"}, without their quotes. */
  public static List<String> nameList(String list) {
    return new SqlTokens(list)
        .all().stream().filter(token -> !token.is(",")).map(SqlTokens.Token::unquoted).toList();
  }

  /** The query in a {@code CREATE VIEW} statement. */
  public static String queryOfView(String createView) {
    SqlTokens tokens = new SqlTokens(createView);
    int as = 0;
    while (as < tokens.size() && !tokens.get(as).is("as")) {
      as++;
    }
    return tokens.text(as + 1, tokens.endOfStatement());
  }
}
