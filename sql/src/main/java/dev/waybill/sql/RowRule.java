package dev.waybill.sql;

import dev.waybill.api.target.WriteAccount;
import org.jspecify.annotations.Nullable;

/**
 * A constraint of a table, as DuckDB's SQL.
 *
 * @param column the column at fault, or null if there are several
 * @param condition over the plan's columns, and true for a good row
 * @param reason as for {@link WriteAccount#reject}
 */
public record RowRule(@Nullable String column, String condition, String reason) {
  /** Why a NOT NULL column refuses a row. */
  public static final String NULL_REFUSED =
      "is not allowed in this column; supply a value, or set the row aside with --rejects";
}
