package dev.waybill.jdbc;

import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;

/** A database that tests fill and read through plain JDBC. */
public abstract class TestDatabase implements TestTarget, SqlTestSource {
  /** A query for the names of its tables. */
  protected abstract String tablesQuery();

  /** An expression for a column's value as text, or as bytes. */
  protected String spelled(String column, DataType type) {
    return column;
  }

  @Override
  public void execute(String sql) {
    executeAll(sql);
  }

  private <T> List<T> query(String sql, RowReader<T> mapper) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      return RowReader.readAll(statement.executeQuery(sql), mapper);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The first column of a query's result. */
  public List<String> query(String sql) {
    return query(sql, row -> row.getString(1));
  }

  @Override
  public List<String> tables() {
    return query(tablesQuery()).stream()
        .filter(name -> !name.matches("(?i)_waybill_(loads|states|locks)"))
        .toList();
  }

  @Override
  public List<String> values(TableName table, String column, DataType type) {
    return query(
        "SELECT %s FROM %s ORDER BY id"
            .formatted(spelled(quote(column), type), quote(table.name())),
        row -> {
          Object value = row.getObject(1);
          if (value == null) {
            return null;
          }
          if (type.kind() == TypeKind.BLOB) {
            return HexFormat.of().withPrefix("\\x").formatHex(row.getBytes(1));
          }
          return value instanceof Double real && type.kind() == TypeKind.DECIMAL
              ? BigDecimal.valueOf(real).toPlainString()
              : value instanceof Double ? value.toString() : row.getString(1);
        });
  }

  /** Whether a value is a date or time outside the years 1 to 9999. */
  protected static boolean isOffCalendar(String value) {
    return value.endsWith("infinity") || value.endsWith("(BC)");
  }

  /** Whether a value is one that only a merge refuses. */
  protected static boolean isNegativeZero(String value) {
    return value.equals("-0.0");
  }

  protected static boolean isNotFinite(String value) {
    return value.equals("NaN") || value.endsWith("Infinity");
  }

  @Override
  public List<String> leftovers() {
    return tables().stream().filter(name -> name.matches("(?i)_?waybill_.*")).toList();
  }
}
