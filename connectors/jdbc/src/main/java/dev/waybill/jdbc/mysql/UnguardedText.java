package dev.waybill.jdbc.mysql;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Checks the text that {@link LegacyText} cannot guard and the server does not warn of: that of a
 * UNION, and of a statement that cannot be a subquery. Such a query is refused if a table that it
 * names holds an unmapped code, and its result has a question mark.
 */
final class UnguardedText {
  private static final Pattern SET_OPERATION =
      Pattern.compile("(?i)\\b(UNION|INTERSECT|EXCEPT)\\b");
  private static final int FETCH_SIZE = 100;

  /** Narrows a catalog's rows to those whose names occur in a text, before it opens any table. */
  private static final String NAMED =
      " WHERE (table_schema = DATABASE() OR instr(?, CONVERT(table_schema USING utf8mb4))) AND instr(?, CONVERT(table_name USING utf8mb4))";

  /** A view with its definition, or a table with a column's name and character set. */
  private record Listed(TableName table, String text, String characterSet) {}

  private final JdbcDatabase database;
  private final JdbcSession session;
  private final String query;

  UnguardedText(JdbcDatabase database, JdbcSession session, String query) {
    this.database = database;
    this.session = session;
    this.query = query;
  }

  /**
   * @param columns the result's columns of text that are not guarded, from 0
   */
  void check(int[] columns, boolean isSubquery) throws SQLException {
    String sql = withViews();
    if (isSubquery && !SET_OPERATION.matcher(sql).find()) {
      return;
    }
    List<Listed> legacy =
        named(
                "column_name, coalesce(character_set_name, 'binary') FROM information_schema.columns",
                sql)
            .stream()
            .filter(column -> !LegacyText.ALWAYS_MAPPED.matcher(column.characterSet()).matches())
            .filter(column -> sql.contains("*") || mentions(sql, column.text()))
            .toList();
    if (legacy.isEmpty() || !hasQuestionMark(columns)) {
      return;
    }
    for (Listed column : legacy) {
      String name = database.quote(column.text());
      List<String> unmapped =
          session.query(
              "SELECT hex(%s) FROM %s WHERE %s LIMIT 1"
                  .formatted(name, database.quote(column.table()), LegacyText.isUnmapped(name)),
              row -> row.getString(1));
      if (!unmapped.isEmpty()) {
        throw new LoadException(
            ErrorCode.VALUE_REFUSED,
            "column %s of table %s holds x'%s', with a code that %s maps to no character, which this query would give as a question mark; correct it, or read that table by itself with --from-table and --rejects"
                .formatted(
                    Texts.quote(column.text()),
                    column.table(),
                    Texts.shorten(unmapped.get(0), 40),
                    column.characterSet()));
      }
    }
  }

  /** The query, and the definitions of the views below it as far as the user may see them. */
  private String withViews() throws SQLException {
    Set<String> texts = new LinkedHashSet<>(List.of(query));
    while (true) {
      String sql = String.join("\n", texts);
      List<Listed> views = named("view_definition, '' FROM information_schema.views", sql);
      if (!texts.addAll(views.stream().map(Listed::text).toList())) {
        return sql;
      }
    }
  }

  private List<Listed> named(String listAndCatalog, String sql) throws SQLException {
    return session
        .query(
            "SELECT table_schema, table_name, " + listAndCatalog + NAMED,
            row ->
                new Listed(
                    new TableName(row.getString(1), row.getString(2)),
                    row.getString(3),
                    row.getString(4)),
            sql,
            sql)
        .stream()
        .filter(listed -> mentions(sql, listed.table().name()))
        .toList();
  }

  private static boolean mentions(String sql, String name) {
    return Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(sql).find();
  }

  private boolean hasQuestionMark(int[] columns) throws SQLException {
    try (PreparedStatement statement = session.connection().prepareStatement(query);
        Cancellation.Registration watch = session.watch(statement)) {
      statement.setFetchSize(FETCH_SIZE);
      ResultSet rows = statement.executeQuery();
      while (rows.next()) {
        for (int column : columns) {
          String text = rows.getString(column + 1);
          if (text != null && text.contains("?")) {
            return true;
          }
        }
      }
      return false;
    }
  }
}
