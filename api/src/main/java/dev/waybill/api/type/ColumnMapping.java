package dev.waybill.api.type;

import java.io.Serializable;

/**
 * How one column gets into the target.
 *
 * @param typeName the column's type as the target spells it
 * @param delivered the type in which the writer wants the values. The engine converts to it, and
 *     refuses each value that would change
 */
public record ColumnMapping(
    String name, DataType sourceType, String typeName, DataType delivered, Fidelity fidelity)
    implements Serializable {
  /** A column that keeps its type. */
  public static ColumnMapping unchanged(String name, DataType type) {
    return new ColumnMapping(name, type, type.toString(), type, Fidelity.EXACT);
  }

  /** A column that is delivered in the very type in which it is stored. */
  public static ColumnMapping storedAs(Column column, String typeName, DataType stored) {
    return new ColumnMapping(
        column.name(), column.type(), typeName, stored, Fidelity.of(column.type(), stored));
  }
}
