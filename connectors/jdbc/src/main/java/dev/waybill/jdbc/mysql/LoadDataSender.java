package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Cancellation;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.RowSender;
import java.io.InputStream;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
    boolean assigns =
        IntStream.range(0, load.columns().size()).anyMatch(i -> conversion(i) != null);
    for (int i = 0; i < load.columns().size(); i++) {
      String name = database.quote(load.columns().get(i).name());
      String conversion = conversion(i);
      // Beside a SET, MariaDB takes a 0 that is not itself SET for the next AUTO_INCREMENT.
      if (conversion != null || (assigns && load.delivered(i).kind().isInteger())) {
        fields.add("@v" + i);
        assignments.add(name + " = " + requireNonNullElse(conversion, "%s").formatted("@v" + i));
      } else {
        fields.add(name);
      }
    }
    sql =
        "LOAD DATA LOCAL INFILE 'rows' INTO TABLE %s CHARACTER SET utf8mb4 (%s)%s"
            .formatted(database.quote(into), fields, assignments);
  }

  /** The SQL around a column's text; null if the column takes that as it is. */
  private @Nullable String conversion(int column) {
    if (load.columns().get(column).typeName().startsWith("bit(")) {
      return "CAST(%s AS UNSIGNED)";
    }
    return load.delivered(column).kind() == TypeKind.BLOB ? "UNHEX(%s)" : null;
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
