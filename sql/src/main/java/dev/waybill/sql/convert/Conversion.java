package dev.waybill.sql.convert;

import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import org.jspecify.annotations.Nullable;

/**
 * SQL that gives a value another type.
 *
 * @param value the converted value; it never fails, and is NULL for NULL
 * @param condition true if a value that is not NULL came through unchanged; null if all do
 */
public record Conversion(String value, @Nullable String condition) {
  static Conversion always(String value) {
    return new Conversion(value, null);
  }

  /** True, never NULL, for each {@code input} that converts. Null if all do. */
  public @Nullable String accepts(String input) {
    return condition == null
        ? null
        : "(%s IS NULL OR coalesce(%s, false))".formatted(input, condition);
  }

  Conversion and(@Nullable String further) {
    if (further == null) {
      return this;
    }
    return new Conversion(
        value, condition == null ? further : "(%s) AND (%s)".formatted(condition, further));
  }

  static String cast(String input, DataType type) {
    return "CAST(%s AS %s)".formatted(input, DuckDbSql.type(type));
  }

  /** A cast that gives NULL in place of an error. TRY_CAST alone still fails on some overflows. */
  static String tryCast(String input, DataType type) {
    String cast = "TRY_CAST(%s AS %s)".formatted(input, DuckDbSql.type(type));
    return type.kind().isNumber() ? cast : "TRY(" + cast + ")";
  }
}
