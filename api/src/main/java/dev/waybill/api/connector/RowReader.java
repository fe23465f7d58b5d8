package dev.waybill.api.connector;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Makes a value of the current row of a JDBC result. */
public interface RowReader<T> {
  T read(ResultSet row) throws SQLException;

  /** Reads all rows of a result, and closes it. */
  static <T> List<T> readAll(ResultSet result, RowReader<T> reader) throws SQLException {
    try (result) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    }
  }
}
