package dev.waybill.kit.sql.dialect;

import dev.waybill.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code COMMENT ON} statements.
 *
 * @param identifier quotes a column's name
 * @param literal quotes a text
 */
public record Comments(UnaryOperator<String> identifier, UnaryOperator<String> literal) {
  /**
   * The statements for a table or view and its columns, as far as they have comments.
   *
   * @param kind {@code TABLE} or {@code VIEW}
   * @param name for SQL
   */
  public List<String> on(String kind, String name, @Nullable String comment, List<Column> columns) {
    List<String> statements = new ArrayList<>();
    if (comment != null) {
      statements.add("COMMENT ON %s %s IS %s".formatted(kind, name, literal.apply(comment)));
    }
    for (Column column : columns) {
      if (column.comment() != null) {
        statements.add(
            "COMMENT ON COLUMN %s.%s IS %s"
                .formatted(name, identifier.apply(column.name()), literal.apply(column.comment())));
      }
    }
    return statements;
  }
}
