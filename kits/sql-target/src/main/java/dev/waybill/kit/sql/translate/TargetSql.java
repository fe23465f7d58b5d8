package dev.waybill.kit.sql.translate;

import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import org.jspecify.annotations.Nullable;

/** How the target writes what a translation needs. */
public interface TargetSql {

  SqlSyntax syntax();

  String quote(String name);

  String literal(String text);

  /** See {@link SqlFunction#usualSql}; null if the system has no such function. */
  @Nullable String template(SqlFunction function);

  /** Whether ORDER BY takes NULLS FIRST and NULLS LAST. */
  default boolean ordersNulls() {
    return true;
  }
}
