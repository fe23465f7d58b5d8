package dev.waybill.jdbc.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.jdbc.read.ResultColumn;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.sqlite.core.CoreStatement;

/** A statement's columns as they are declared. JDBC's metadata guesses where they are not. */
final class DeclaredColumns {
  private DeclaredColumns() {}

  static List<ResultColumn> of(PreparedStatement query) throws SQLException {
    return ((CoreStatement) query)
        .pointer.safeRun(
            (database, statement) -> {
              List<ResultColumn> columns = new ArrayList<>();
              for (int i = 0; i < database.column_count(statement); i++) {
                columns.add(
                    new ResultColumn(
                        database.column_name(statement, i),
                        Types.OTHER,
                        requireNonNullElse(database.column_decltype(statement, i), ""),
                        0,
                        0,
                        false));
              }
              return columns;
            });
  }
}
