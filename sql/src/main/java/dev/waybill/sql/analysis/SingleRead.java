package dev.waybill.sql.analysis;

import org.jspecify.annotations.Nullable;

/**
 * A query that only picks columns and rows of one place that reads files.
 *
 * @param select its select list
 * @param rest its WHERE and LIMIT, if any
 */
public record SingleRead(SqlTokens select, SqlTokens rest) {
  /** Null if the query joins, groups, orders or combines the rows of its first reference. */
  static @Nullable SingleRead of(String sql, FileQuery.Reference reference) {
    SqlTokens before = new SqlTokens(sql.substring(0, reference.start()));
    SqlTokens after = new SqlTokens(sql.substring(reference.end()));
    int from = before.size() - 1;
    if (!before.get(from).is("from") || (from > 0 && !before.get(0).is("select"))) {
      return null;
    }
    int alias = startsRest(after, 0) ? 0 : after.get(0).is("as") ? 2 : 1;
    SingleRead read =
        new SingleRead(
            new SqlTokens(from == 0 ? "*" : before.text(1, from)),
            new SqlTokens(after.text(alias, after.size())));
    return startsRest(after, alias) && onlyPicks(read.select) && onlyPicks(read.rest) ? read : null;
  }

  private static boolean startsRest(SqlTokens tokens, int index) {
    return tokens.get(index).is("", "where", "limit");
  }

  private static boolean onlyPicks(SqlTokens tokens) {
    int depth = 0;
    for (SqlTokens.Token token : tokens.all()) {
      depth += token.nesting();
      if (token.is("columns")
          || (depth == 0
              && token.is("distinct", "group", "order", "union", "intersect", "except"))) {
        return false;
      }
    }
    return depth == 0;
  }

  /** Whether it gives all rows and columns as they are. */
  boolean isWhole() {
    return keepsColumns() && rest.size() == 0;
  }

  public boolean keepsColumns() {
    return select.size() == 1 && select.get(0).is("*");
  }

  /**
   * Whether it gives all but one column, and picks rows at most by whether that column is in a
   * list: {@code * EXCLUDE name ... WHERE name IN (...) [IS TRUE]}.
   */
  public boolean picksOnlyBy(String column) {
    int bracket = select.get(2).is("(") ? 1 : 0;
    if (select.size() != 3 + 2 * bracket
        || !select.get(0).is("*")
        || !select.get(1).is("exclude")
        || !select.get(2 + bracket).unquoted().equalsIgnoreCase(column)) {
      return false;
    }
    // As a list of one, a NULL is found too.
    int list = rest.get(1).is("[") && rest.get(3).is("]") ? 1 : 0;
    int end = rest.size();
    int last = rest.get(end - 2).is("is") && rest.get(end - 1).is("true") ? end - 3 : end - 1;
    return end == 0
        || (rest.get(0).is("where")
            && rest.get(1 + list).unquoted().equalsIgnoreCase(column)
            && rest.get(2 + 2 * list).is("in")
            && rest.closing(3 + 2 * list) == last);
  }

  public String restText() {
    return rest.text(0, rest.size());
  }
}
