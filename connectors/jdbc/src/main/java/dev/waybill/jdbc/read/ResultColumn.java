package dev.waybill.jdbc.read;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;

/**
 * A column as the driver describes it.
 *
 * @param jdbcType one of {@link java.sql.Types}
 * @param typeName in upper case
 * @param stored whether it is a table's own column, whose declared length is a true limit
 */
public record ResultColumn(
    String name, int jdbcType, String typeName, int precision, int scale, boolean stored)
    implements Serializable {
  static ResultColumn of(ResultSetMetaData result, int column, boolean stored) throws SQLException {
    return new ResultColumn(
        requireNonNullElse(result.getColumnLabel(column), ""),
        result.getColumnType(column),
        requireNonNullElse(result.getColumnTypeName(column), "").toUpperCase(Locale.ROOT),
        result.getPrecision(column),
        result.getScale(column),
        stored);
  }
}
