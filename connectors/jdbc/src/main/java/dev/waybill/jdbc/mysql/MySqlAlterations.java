package dev.waybill.jdbc.mysql;

import dev.waybill.api.TableName;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes a column. MODIFY drops whatever it does not repeat, such as a default. */
final class MySqlAlterations {
  private static final String CHARACTER_SET = "^( CHARACTER SET \\w+)?( COLLATE \\w+)?";

  private MySqlAlterations() {}

  /**
   * The statement, made of the server's own definition of the column; null if that is not found.
   *
   * @param type for text, with its character set and collation; null to keep the column's
   * @param nullable whether the column is to take NULL
   */
  static @Nullable String modify(
      MySql database,
      JdbcSession session,
      TableName table,
      JdbcColumn column,
      @Nullable String type,
      boolean nullable)
      throws SQLException {
    String definition =
        session.query("SHOW CREATE TABLE " + database.quote(table), row -> row.getString(2)).get(0);
    String name = database.quote(column.name());
    // Each column has a line of its own, in which line breaks are escaped.
    Matcher line =
        Pattern.compile("\n  " + Pattern.quote(name + " " + column.typeName()) + "([^\n]*?),?\n")
            .matcher(definition);
    if (!line.find()) {
      return null;
    }
    String rest =
        nullable
            ? line.group(1).replaceFirst(CHARACTER_SET + " NOT NULL", "$1$2 NULL")
            : line.group(1);
    return "ALTER TABLE %s MODIFY %s %s"
        .formatted(
            database.quote(table),
            name,
            type == null ? column.typeName() + rest : type + rest.replaceFirst(CHARACTER_SET, ""));
  }

  /** The clauses that give a text column the character set and collation that it has now. */
  static String characterSet(JdbcSession session, String schema, String table, JdbcColumn column)
      throws SQLException {
    return session
        .query(
            "SELECT concat('CHARACTER SET ', character_set_name, ' COLLATE ', collation_name) FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND column_name = ?",
            row -> row.getString(1),
            schema,
            table,
            column.name())
        .get(0);
  }
}
