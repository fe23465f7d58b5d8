package dev.waybill.jdbc.type;

import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column as the target has it, or will.
 *
 * @param typeName as it stands in CREATE TABLE
 * @param type the values that it holds; null where that depends on the source
 * @param nullable false also where the database would put a generated key in a NULL's place
 */
public record JdbcColumn(
    String name,
    String typeName,
    @Nullable DataType type,
    ValueRule rule,
    boolean nullable,
    ExistingColumn.Filling filling) {
  public static JdbcColumn of(
      String name, JdbcColumnType type, boolean nullable, boolean hasDefault, boolean generated) {
    ExistingColumn.Filling filling =
        nullable || hasDefault ? ExistingColumn.Filling.OPTIONAL : ExistingColumn.Filling.REQUIRED;
    return new JdbcColumn(
        name,
        type.name(),
        type.held(),
        type.rule(),
        nullable,
        generated ? ExistingColumn.Filling.GENERATED : filling);
  }
}
