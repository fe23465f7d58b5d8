package dev.waybill.ducklake.catalog;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.type.Column;
import dev.waybill.sql.SqlConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One transaction in a lake's catalog. Closing it rolls back what was not committed. */
public interface CatalogTransaction extends AutoCloseable {
  /** Another writer got there first; the same commit may well succeed on a second try. */
  final class RaceLostException extends RuntimeException {
    RaceLostException(Throwable cause) {
      super(cause);
    }
  }

  CatalogDialect dialect();

  <T> List<T> select(String sql, RowReader<T> reader);

  void execute(String sql);

  /** Makes a table unless it exists. Those who may use the catalog may use it. */
  default void createTable(String name, String columns) {
    execute("CREATE TABLE IF NOT EXISTS %s (%s)".formatted(name, columns));
  }

  /** Whether {@link #createTable} is allowed, and harmless. */
  default boolean takesNewTables() {
    return true;
  }

  /** Throws {@link ErrorCode#COMMIT_UNKNOWN} if the commit may have happened after all. */
  void commit();

  /**
   * Copies a catalog's table into a new one of the embedded DuckDB.
   *
   * @param columns their names in the catalog, and the types of the values; the copy's are c0,
   *     c1...
   */
  void copyTo(String copy, String table, List<Column> columns, String condition);

  @Override
  void close();

  default <T> List<T> query(RowReader<T> reader, String template, @Nullable Object... values) {
    return select(dialect().fill(template, values), reader);
  }

  default void forEach(
      SqlConnection.RowConsumer consumer, String template, @Nullable Object... values) {
    query(
        row -> {
          consumer.accept(row);
          return true;
        },
        template,
        values);
  }

  default long number(String template, @Nullable Object... values) {
    return query(row -> row.getLong(1), template, values).get(0);
  }

  default boolean hasTable(String name) {
    return number(dialect().tableCount(), name) > 0;
  }

  /** The condition for rows that are part of a snapshot. */
  static String visibleAt(long snapshot) {
    return "begin_snapshot <= %1$s AND (end_snapshot IS NULL OR end_snapshot > %1$s)"
        .formatted(snapshot);
  }

  static @Nullable Long optionalLong(ResultSet row, int column) throws SQLException {
    long value = row.getLong(column);
    return row.wasNull() ? null : value;
  }

  static @Nullable Boolean optionalFlag(ResultSet row, int column) throws SQLException {
    boolean value = row.getBoolean(column);
    return row.wasNull() ? null : value;
  }
}
