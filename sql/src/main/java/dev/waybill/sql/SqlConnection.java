package dev.waybill.sql;

import dev.waybill.api.LoadException;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.type.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * What runs DuckDB's SQL: the embedded instance, or a service that may be of an older version. It
 * reports failures as {@link LoadException}.
 */
public interface SqlConnection {
  /** Takes the current row of a result. */
  interface RowConsumer {
    void accept(ResultSet row) throws SQLException;
  }

  /** Runs a statement. Returns the rows that it changed, or -1 if that is not known. */
  long execute(String sql);

  /** Whether {@link #execute} knows the rows that it changed. */
  default boolean countsChanges() {
    return true;
  }

  /** Runs a query whose result is small. */
  <T> List<T> query(String sql, RowReader<T> reader);

  /** Runs a query whose result is small, and hands over each row. */
  default void forEach(String sql, RowConsumer consumer) {
    query(
        sql,
        row -> {
          consumer.accept(row);
          return true;
        });
  }

  /** Runs a query for one number. */
  default long queryLong(String sql) {
    return query(sql, row -> row.getLong(1)).get(0);
  }

  /** The columns of a query, which is not run. Their names may repeat. */
  default List<Column> describe(String query) {
    return query(
        "DESCRIBE " + DuckDbSql.enclose(query),
        row -> Column.of(row.getString(1), DuckDb.parseType(row.getString(1), row.getString(2))));
  }
}
