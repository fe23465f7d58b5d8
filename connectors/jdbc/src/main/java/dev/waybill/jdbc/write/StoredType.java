package dev.waybill.jdbc.write;

import dev.waybill.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A type of the target.
 *
 * @param name as it stands in CREATE TABLE
 * @param held the values that it holds; null where that depends on the source
 * @param rule what it does not hold of those
 */
public record StoredType(String name, @Nullable DataType held, Rule rule) {
  public StoredType(String name, @Nullable DataType held) {
    this(name, held, Rule.NONE);
  }
}
