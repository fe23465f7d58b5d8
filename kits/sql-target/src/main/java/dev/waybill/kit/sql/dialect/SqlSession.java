package dev.waybill.kit.sql.dialect;

import dev.waybill.api.connector.RowReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Runs the kit's statements. The connector owns the connection and its transactions, and words its
 * errors.
 *
 * <p>A method's {@code texts} take the places of the statement's question marks. Without any, the
 * statement is run as it is.
 */
public interface SqlSession {
  /** Runs a statement. Returns the rows that it changed, or -1 if the database does not say. */
  long execute(String sql, String... texts);

  /** Whether {@link #execute} gives the rows that an UPDATE itself has changed, and no others. */
  default boolean countsChanges() {
    return false;
  }

  /** Runs a query whose result is small. */
  <T> List<T> query(String sql, RowReader<T> reader, String... texts);

  /** Takes the current row of a result. */
  interface RowAction {
    void take(ResultSet row) throws SQLException;
  }

  /** Runs a query whose result may be large, and returns the number of its rows. */
  default long forEach(String sql, RowAction action) {
    return query(
            sql,
            row -> {
              action.take(row);
              return true;
            })
        .size();
  }

  /** The first rows of a query. */
  default <T> List<T> first(int limit, String sql, RowReader<T> reader, String... texts) {
    return query(sql + " LIMIT " + limit, reader, texts);
  }

  /** Runs a query for one number. NULL is read as 0. */
  default long number(String sql, String... texts) {
    return query(sql, row -> row.getLong(1), texts).get(0);
  }

  /** Counts the rows of whatever can follow FROM. */
  default long count(String rows, String... texts) {
    return number("SELECT count(*) FROM " + rows, texts);
  }

  /**
   * Runs an INSERT of one row. Returns false if a unique key refuses it; the transaction goes on.
   */
  default boolean insertIfNew(String sql, String... texts) {
    return execute(sql, texts) != 0;
  }

  /**
   * For a session that binds no parameters: writes the texts into the statement. Question marks
   * within single or double quotes stay.
   */
  static String inline(String sql, UnaryOperator<String> literal, String... texts) {
    if (texts.length == 0) {
      return sql;
    }
    StringBuilder result = new StringBuilder();
    char openQuote = 0;
    int next = 0;
    for (int i = 0; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if (openQuote == 0 && c == '?') {
        result.append(literal.apply(texts[next++]));
        continue;
      }
      if (openQuote == 0 && (c == '\'' || c == '"')) {
        openQuote = c;
      } else if (c == openQuote) {
        openQuote = 0;
      }
      result.append(c);
    }
    return result.toString();
  }
}
