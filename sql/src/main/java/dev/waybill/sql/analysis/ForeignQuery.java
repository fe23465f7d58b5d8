package dev.waybill.sql.analysis;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A SELECT in any source's dialect, understood as far as its outermost clauses. */
public final class ForeignQuery {
  private static final String[] SET_OPERATORS = {"union", "intersect", "except", "minus"};
  private static final String[] LIMITS = {"limit", "top", "offset", "fetch", "rownum"};

  private final SqlTokens tokens;
  private final int end;

  public ForeignQuery(String sql) {
    tokens = new SqlTokens(sql);
    int last = tokens.size();
    while (tokens.get(last - 1).is(";")) {
      last--;
    }
    end = last;
  }

  /** A piece of SQL that more can follow, even if it ends in a comment. */
  public static String closed(String sql) {
    return sql.contains("--") || sql.contains("#") ? sql + "\n" : sql;
  }

  /** The first of these words from an index on that is in no brackets, or else the end. */
  private int find(int start, String... words) {
    for (int i = start; i < end; i++) {
      if (tokens.get(i).nesting() > 0) {
        i = tokens.closing(i);
      } else if (tokens.get(i).is(words) && !tokens.get(i - 1).is(".", "as", "@")) {
        return i;
      }
    }
    return end;
  }

  private int from() {
    int from = find(0, "from");
    while (tokens.get(from - 1).is("distinct") && tokens.get(from - 2).is("is", "not")) {
      from = find(from + 1, "from");
    }
    return from;
  }

  /** Where the first clause starts that must follow WHERE. Most of their words may be names too. */
  private int afterWhere() {
    for (int i = from(); i < end; ) {
      i =
          find(
              i + 1, "group", "order", "connect", "start", "window", "option", "using", "having",
              "qualify", "limit", "offset", "fetch", "for", "select");
      SqlTokens.Token next = tokens.get(i + 1);
      boolean starts =
          switch (tokens.get(i).text().toLowerCase(Locale.ROOT)) {
            case "group", "order", "connect" -> next.is("by");
            case "start" -> next.is("with");
            case "window" -> tokens.get(i + 2).is("as");
            case "option" -> next.is("(");
            case "using" -> next.is("sample");
            case "for" -> !next.is("system_time");
            default -> true;
          };
      if (starts) {
        return i;
      }
    }
    return end;
  }

  private boolean combines() {
    int operator = find(0, SET_OPERATORS);
    // After a star, EXCEPT names columns.
    while (tokens.get(operator).is("except")
        && tokens.get(operator - 1).is("*")
        && operator < from()) {
      operator = find(operator + 1, SET_OPERATORS);
    }
    return operator < end || from() == end;
  }

  /**
   * The query with one more condition. That goes inside, where it sees the columns that are not
   * selected too.
   */
  public String where(String condition) {
    if (combines()) {
      return "SELECT * FROM (%s) combined WHERE %s".formatted(closed(unordered()), condition);
    }
    int rest = afterWhere();
    int where = Math.min(find(from(), "where"), rest);
    String whole =
        where == rest
            ? condition
            : "(%s) AND (%s)".formatted(closed(tokens.text(where + 1, rest)), condition);
    return (tokens.text(0, where) + " WHERE " + whole + " " + tokens.text(rest, end)).strip();
  }

  /** The query without an ORDER BY that chooses no rows, which SQL Server refuses in brackets. */
  public String unordered() {
    return tokens.text(0, find(0, LIMITS) < end ? end : find(0, "order"));
  }

  /** Whether each reader may run it for itself, and keep a range of this column of its result. */
  public boolean canBeSplitBy(String column) {
    if (!tokens.get(0).is("select")
        || combines()
        || tokens.all().stream().anyMatch(token -> token.is(LIMITS))
        || find(0, "order") < end) {
      return false;
    }
    int from = from();
    if (from == 2 && tokens.get(1).is("*")) {
      // Outside the query, its tables have no names.
      return !column.contains(".");
    }
    for (int start = 0; start < from; ) {
      int comma = Math.min(find(start + 1, ","), from);
      if (tokens.get(comma - 1).text().equalsIgnoreCase(column)
          && (comma == start + 2 || tokens.get(comma - 2).is(".", "as"))) {
        return true;
      }
      start = comma;
    }
    return false;
  }

  /** Whether this query lists every value that a key has in the rows of another query. */
  public boolean listsEvery(String key, ForeignQuery rows) {
    List<String> keyWords = new ForeignQuery(key).words(0, Integer.MAX_VALUE);
    int start = tokens.get(1).is("distinct") ? 2 : 1;
    int alias = start + keyWords.size();
    int aliasWords = from() - alias;
    boolean selectsKey =
        tokens.get(0).is("select")
            && words(start, alias).equals(keyWords)
            && (aliasWords == 0 || aliasWords == (tokens.get(alias).is("as") ? 2 : 1))
            // A single word after the key may be an operator, as ISNULL is.
            && !tokens.get(alias).is("isnull", "notnull", "!");
    if (!selectsKey || !rows.tokens.get(0).is("select") || combines() || rows.combines()) {
      return false;
    }
    int rest = Math.min(find(from(), "where"), afterWhere());
    boolean whole = rest == end || (tokens.get(rest).is("order") && find(0, LIMITS) == end);
    return whole && tables().equals(rows.tables());
  }

  /** Whether this query gives the names of just the files that another reads. */
  public boolean listsFilesOf(ForeignQuery rows) {
    List<String> call = rows.tables();
    return call.size() > 3
        && call.get(3).equals(",")
        && !rows.combines()
        && !call.contains("join")
        && words(0, end).equals(List.of("select", "file", "from", "glob", "(", call.get(2), ")"));
  }

  /** The FROM clause, without the alias of a lone call such as {@code read_csv(...)}. */
  private List<String> tables() {
    int start = from() + 1;
    int stop = Math.min(find(start, "where"), afterWhere());
    int afterCall = tokens.get(start + 1).is("(") ? tokens.closing(start + 1) + 1 : stop;
    boolean aliased = stop - afterCall == (tokens.get(afterCall).is("as") ? 2 : 1);
    return words(start, aliased ? afterCall : stop);
  }

  /** The tokens, in lower case unless they are quoted. */
  private List<String> words(int start, int stop) {
    return IntStream.range(start, Math.min(stop, end))
        .mapToObj(i -> tokens.get(i).text())
        .map(word -> word.matches("\\w+") ? word.toLowerCase(Locale.ROOT) : word)
        .toList();
  }
}
