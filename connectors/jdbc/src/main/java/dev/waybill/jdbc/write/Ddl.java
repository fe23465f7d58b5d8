package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;

/** The SQL that dialects have in common. */
public final class Ddl {
  private Ddl() {}

  /**
   * A CREATE TABLE with the request's primary key.
   *
   * @param suffix what follows the definition of the request's column
   */
  public static String createTable(
      JdbcDatabase database,
      TableName name,
      List<JdbcColumn> columns,
      TableRequest request,
      Function<Column, String> suffix) {
    StringJoiner parts = new StringJoiner(", ", "CREATE TABLE " + database.quote(name) + " (", ")");
    for (int i = 0; i < columns.size(); i++) {
      JdbcColumn column = columns.get(i);
      parts.add(
          database.quote(column.name())
              + " "
              + column.typeName()
              + (column.nullable() ? "" : " NOT NULL")
              + suffix.apply(request.columns().get(i)));
    }
    if (!request.primaryKey().isEmpty()) {
      List<String> requested = request.columns().stream().map(Column::name).toList();
      parts.add(
          "PRIMARY KEY (%s)"
              .formatted(
                  database.quote(
                      request.primaryKey().stream()
                          .map(key -> columns.get(requested.indexOf(key)).name())
                          .toList())));
    }
    return parts.toString();
  }

  /** A CREATE TABLE, followed by the standard's COMMENT ON for the table and its columns. */
  public static List<String> createWithComments(
      JdbcDatabase database, TableName name, List<JdbcColumn> columns, TableRequest request) {
    List<String> statements =
        new ArrayList<>(List.of(createTable(database, name, columns, request, column -> "")));
    if (request.comment() != null) {
      statements.add(
          "COMMENT ON TABLE %s IS %s"
              .formatted(database.quote(name), database.literal(request.comment())));
    }
    for (int i = 0; i < columns.size(); i++) {
      String comment = request.columns().get(i).comment();
      if (comment != null) {
        statements.add(
            "COMMENT ON COLUMN %s.%s IS %s"
                .formatted(
                    database.quote(name),
                    database.quote(columns.get(i).name()),
                    database.literal(comment)));
      }
    }
    return statements;
  }

  /** A name that needs no quotes as a database that folds to upper case has it; else itself. */
  public static String upperCased(String name) {
    return name.matches("[a-z][a-z0-9_]*") ? name.toUpperCase(Locale.ROOT) : name;
  }

  public static String deleteAll(JdbcDatabase database, TableName table) {
    return "DELETE FROM " + database.quote(table);
  }

  public static String insert(JdbcDatabase database, String verb, TableName into, JdbcTable load) {
    return "%s INTO %s (%s) VALUES (%s)"
        .formatted(
            verb,
            database.quote(into),
            database.quote(load.columnNames()),
            String.join(", ", Collections.nCopies(load.columns().size(), "?")));
  }

  public static String transfer(
      JdbcDatabase database, String verb, TableName scratch, JdbcTable load) {
    return "%1$s INTO %2$s (%3$s) SELECT %3$s FROM %4$s"
        .formatted(
            verb,
            database.quote(load.name()),
            database.quote(load.columnNames()),
            database.quote(scratch));
  }

  /** Not every database takes a condition as a value, but all take it in a CASE. */
  public static boolean holds(JdbcSession session, String from, String condition)
      throws SQLException {
    return session.number(
            "SELECT max(broken) FROM (SELECT CASE WHEN (%s\n) THEN 0 ELSE 1 END AS broken FROM %s) checked"
                .formatted(condition, from))
        == 0;
  }
}
