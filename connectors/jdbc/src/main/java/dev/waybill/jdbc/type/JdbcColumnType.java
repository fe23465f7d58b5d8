package dev.waybill.jdbc.type;

import dev.waybill.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A type of the target.
 *
 * @param name as it stands in CREATE TABLE
 * @param held the values that it holds; null where that depends on the source
 * @param rule what it does not hold of those
 */
public record JdbcColumnType(String name, @Nullable DataType held, ValueRule rule) {
  public JdbcColumnType(String name, @Nullable DataType held) {
    this(name, held, ValueRule.NONE);
  }
}
