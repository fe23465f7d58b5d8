package dev.waybill.jdbc.type;

import dev.waybill.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A type of the target.
 *
 * @param name as it stands in CREATE TABLE
 * @param held the values that it holds; null where that depends on the source
 * @param rule what it does not hold of those
 * @param length the limit of a text column that {@code --evolve} can widen; 0 for any other
 */
public record JdbcColumnType(String name, @Nullable DataType held, ValueRule rule, int length) {
  public JdbcColumnType(String name, @Nullable DataType held, ValueRule rule) {
    this(name, held, rule, 0);
  }

  public JdbcColumnType(String name, @Nullable DataType held) {
    this(name, held, ValueRule.NONE);
  }

  public JdbcColumnType withLength(int limit) {
    return new JdbcColumnType(name, held, rule, limit);
  }

  /** The same type with something after its name, such as a collation. */
  public JdbcColumnType followedBy(String clause) {
    return new JdbcColumnType(name + " " + clause, held, rule, length);
  }
}
