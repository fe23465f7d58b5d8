package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Cancellation;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.RowSender;
import java.io.InputStream;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.StringJoiner;

/**
 * Sends rows as the stream of a LOAD DATA LOCAL. That statement turns errors into warnings, and
 * cuts or skips what does not fit, so here each warning and note is an error again.
 */
final class LoadDataSender implements RowSender {
  /** Says that a statement is unsafe to replicate, and nothing about its rows. */
  private static final int UNSAFE_FOR_BINARY_LOG = 1592;

  private final JdbcSession session;
  private final JdbcTable load;
  private final String sql;
  private final RowText text = new RowText();

  LoadDataSender(MySql database, JdbcSession session, TableName into, JdbcTable load) {
    this.session = session;
    this.load = load;
    StringJoiner fields = new StringJoiner(", ");
    StringJoiner assignments = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (int i = 0; i < load.columns().size(); i++) {
      JdbcColumn column = load.columns().get(i);
      String name = database.quote(column.name());
      boolean bits = column.typeName().startsWith("bit(");
      if (bits || load.delivered(i).kind() == TypeKind.BLOB) {
        fields.add("@v" + i);
        assignments.add(
            name + (bits ? " = CAST(@v%s AS UNSIGNED)" : " = UNHEX(@v%s)").formatted(i));
      } else {
        fields.add(name);
      }
    }
    sql =
        "LOAD DATA LOCAL INFILE 'rows' INTO TABLE %s CHARACTER SET utf8mb4 (%s)%s"
            .formatted(database.quote(into), fields, assignments);
  }

  /** Sets what the driver sends if the server asks for a file in answer to this statement. */
  static void offer(Statement statement, InputStream rows) throws SQLException {
    statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(rows);
  }

  @Override
  public long send(Batch batch, int[] rows) throws SQLException {
    try (Statement statement = session.statement();
        Cancellation.Registration watch = session.watch(statement)) {
      offer(statement, text.of(batch, rows, load));
      long taken = statement.executeLargeUpdate(sql);
      for (SQLWarning warning = statement.getWarnings();
          warning != null;
          warning = warning.getNextWarning()) {
        if (warning.getErrorCode() != UNSAFE_FOR_BINARY_LOG) {
          throw new SQLDataException(
              requireNonNullElse(warning.getMessage(), "").replaceFirst(" at row \\d+$", ""),
              "22000");
        }
      }
      return taken;
    }
  }
}
