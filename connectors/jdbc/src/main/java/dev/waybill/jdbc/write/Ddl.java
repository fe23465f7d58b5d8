package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.kit.sql.dialect.Comments;
import dev.waybill.kit.sql.dialect.TableWork;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;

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
    StringJoiner definitions =
        new StringJoiner(", ", "CREATE TABLE " + database.quote(name) + " (", ")");
    for (int i = 0; i < columns.size(); i++) {
      JdbcColumn column = columns.get(i);
      definitions.add(
          definition(database, column)
              + (column.nullable() ? "" : " NOT NULL")
              + suffix.apply(request.columns().get(i)));
    }
    if (!request.primaryKey().isEmpty()) {
      List<String> requested = request.columns().stream().map(Column::name).toList();
      definitions.add(
          "PRIMARY KEY (%s)"
              .formatted(
                  database.quote(
                      request.primaryKey().stream()
                          .map(key -> columns.get(requested.indexOf(key)).name())
                          .toList())));
    }
    return definitions.toString();
  }

  /** A column's name and type. */
  public static String definition(JdbcDatabase database, JdbcColumn column) {
    return database.quote(column.name()) + " " + column.typeName();
  }

  /** The columns that a new table gets an index on. */
  public static List<JdbcColumn> newIndex(List<JdbcColumn> columns, TableRequest request) {
    List<String> requested = request.columns().stream().map(Column::name).toList();
    return TableWork.of(request).newIndex().stream()
        .map(key -> columns.get(requested.indexOf(key)))
        .toList();
  }

  /** The statement that indexes some columns; none if there are none. */
  static List<String> createIndex(
      JdbcDatabase database, TableName table, List<JdbcColumn> columns) {
    return columns.isEmpty()
        ? List.of()
        : List.of(
            "CREATE INDEX %s ON %s (%s)"
                .formatted(
                    OwnNames.index(database.context().loadId(), table),
                    database.quote(table),
                    database.quote(columns.stream().map(JdbcColumn::name).toList())));
  }

  /** Creates a table's schema, and returns false if it has none, or that is there already. */
  static boolean createSchemaOf(TargetDialect dialect, JdbcSession session, TableName table)
      throws SQLException {
    String statement =
        table.schema() == null ? null : dialect.createSchema(session, table.schema());
    if (statement != null) {
      session.execute(statement);
    }
    return statement != null;
  }

  /** Creates a table that all loads use, unless another one is quicker. */
  static void createShared(
      TargetDialect dialect, JdbcSession session, TableName table, String statement)
      throws SQLException {
    try {
      session.execute(statement);
    } catch (SQLException e) {
      if (session.isLost(e) || !dialect.exists(session, table)) {
        throw e;
      }
    }
  }

  /** The comments of the request's table, whose columns are spelled as these. */
  public static List<String> comments(
      JdbcDatabase database, TableName name, List<JdbcColumn> columns, TableRequest request) {
    List<Column> spelled =
        IntStream.range(0, columns.size())
            .mapToObj(i -> request.columns().get(i).withName(columns.get(i).name()))
            .toList();
    return new Comments(database::quote, database::literal)
        .on("TABLE", database.quote(name), request.comment(), spelled);
  }

  /** A name that needs no quotes as a database that folds to upper case has it; else itself. */
  public static String upperCased(String name) {
    return name.matches("[a-z][a-z0-9_]*") ? name.toUpperCase(Locale.ROOT) : name;
  }

  public static String deleteAll(JdbcDatabase database, TableName table) {
    return "DELETE FROM " + database.quote(table);
  }

  public static String insert(
      JdbcDatabase database, String verb, TableName into, JdbcTable load, int rows) {
    String row = "(" + String.join(", ", Collections.nCopies(load.columns().size(), "?")) + ")";
    return "%s INTO %s (%s) VALUES %s"
        .formatted(
            verb,
            database.quote(into),
            database.quote(load.columnNames()),
            String.join(", ", Collections.nCopies(rows, row)));
  }
}
