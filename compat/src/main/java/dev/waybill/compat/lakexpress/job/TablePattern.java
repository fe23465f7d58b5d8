package dev.waybill.compat.lakexpress.job;

import dev.waybill.api.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The table that a flag's entry is for, in any letter case.
 *
 * @param schema null for any
 */
public record TablePattern(@Nullable String schema, String name) {
  static TablePattern parse(String text) {
    String[] parts = text.strip().split("\\.", 2);
    return new TablePattern(parts.length == 2 ? parts[0] : null, parts[parts.length - 1]);
  }

  public boolean matches(TableName table) {
    return name.equalsIgnoreCase(table.name())
        && (schema == null || schema.equalsIgnoreCase(table.schema()));
  }

  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}
