package dev.waybill.testkit;

import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of a DuckDB query, in the forms from which a test can fill a source. */
public record TestRows(String query) {
  /** Makes something of the row at which a result stands. */
  public interface RowReader<T extends @Nullable Object> {
    T read(ResultSet row) throws SQLException;
  }

  /** Each column's name and DuckDB's name of its type, in order. */
  public Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    Judge.rows("DESCRIBE " + query, row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(column -> columns.put(column.getKey(), column.getValue()));
    return columns;
  }

  public <T> List<T> map(RowReader<T> reader) {
    return Judge.rows(query, reader);
  }

  /** Each row's values, as DuckDB's JDBC driver gives them. */
  public List<List<@Nullable Object>> values() {
    return map(
        row -> {
          List<@Nullable Object> values = new ArrayList<>();
          for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            values.add(row.getObject(i));
          }
          return values;
        });
  }

  /** Each row as a JSON object. */
  public List<String> json() {
    return Judge.rows(
        "SELECT to_json(whole) FROM (%s) whole".formatted(query), row -> row.getString(1));
  }

  public void writeParquet(Path file) {
    Judge.rows(
        "COPY (%s) TO %s (FORMAT parquet)".formatted(query, DuckDbSql.fileLiteral(file)), row -> 0);
  }
}
