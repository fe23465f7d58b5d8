package dev.waybill.api.target;

import dev.waybill.api.type.DataType;
import java.io.Serializable;

/**
 * A column of an existing table that the load adds or widens.
 *
 * @param type holds every value of the source's column and, if it is widened, of the table's
 */
public record ColumnChange(Kind kind, String column, DataType type) implements Serializable {
  /** An added column takes NULL, which its old rows get. */
  public enum Kind {
    ADD,
    WIDEN
  }

  /** The change as DuckDB and the lakes spell it. The names are given as SQL. */
  public String statement(String table, String quotedColumn, String typeName) {
    return (kind == Kind.ADD
            ? "ALTER TABLE %s ADD COLUMN %s %s"
            : "ALTER TABLE %s ALTER COLUMN %s TYPE %s")
        .formatted(table, quotedColumn, typeName);
  }
}
