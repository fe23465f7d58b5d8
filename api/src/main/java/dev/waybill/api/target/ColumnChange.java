package dev.waybill.api.target;

import dev.waybill.api.type.DataType;
import java.io.Serializable;

/**
 * A change that the load makes to a column of an existing table. A column that has two gets {@link
 * Kind#ALLOW_NULL} first.
 *
 * @param type holds every value of the source's column and, if it is widened, of the table's
 */
public record ColumnChange(Kind kind, String column, DataType type) implements Serializable {
  /** None of them loses a stored value. */
  public enum Kind {
    /** The column takes NULL, which its old rows get. */
    ADD,
    /** The old values are converted. The type may be of another kind, such as text for numbers. */
    WIDEN,
    /** The type is not used. */
    ALLOW_NULL
  }

  /** The change as DuckDB and the lakes spell it. The names are given as SQL. */
  public String statement(String table, String quotedColumn, String typeName) {
    return switch (kind) {
      case ADD -> "ALTER TABLE %s ADD COLUMN %s %s".formatted(table, quotedColumn, typeName);
      case WIDEN ->
          "ALTER TABLE %s ALTER COLUMN %s TYPE %s".formatted(table, quotedColumn, typeName);
      case ALLOW_NULL ->
          "ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL".formatted(table, quotedColumn);
    };
  }
}
