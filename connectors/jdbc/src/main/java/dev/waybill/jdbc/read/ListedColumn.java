package dev.waybill.jdbc.read;

import dev.waybill.api.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What a catalogue knows of a column, and a result does not.
 *
 * @param keyPosition its place in the primary key, from 1; 0 if it is no part of it
 */
public record ListedColumn(
    TableName table, String name, boolean nullable, @Nullable String comment, int keyPosition) {
  /** Reads a row of schema, table, column, nullability as 0 or 1, comment and key position. */
  public static ListedColumn of(ResultSet row) throws SQLException {
    return new ListedColumn(
        new TableName(row.getString(1), row.getString(2)),
        row.getString(3),
        row.getInt(4) != 0,
        row.getString(5),
        row.getInt(6));
  }
}
