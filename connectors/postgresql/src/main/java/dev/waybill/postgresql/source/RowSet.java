package dev.waybill.postgresql.source;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows to be read: a table, a view or a query's result.
 *
 * @param description for messages
 * @param from what to write after FROM
 * @param condition what each row must meet, besides the user's condition
 * @param table null for a query
 */
public record RowSet(
    String description,
    String from,
    @Nullable String condition,
    @Nullable Table table,
    List<String> decisions,
    List<String> notices)
    implements Serializable {
  /**
   * What the catalog says of a table.
   *
   * @param attributes by column number
   * @param key the numbers of the primary key's columns
   * @param pages the size of the table, or of each partition or child; empty if the rows cannot be
   *     read by page
   */
  record Table(
      long oid,
      @Nullable String comment,
      Map<Integer, Attribute> attributes,
      List<Integer> key,
      List<Long> pages,
      long bytes)
      implements Serializable {}

  record Attribute(boolean required, @Nullable String comment) implements Serializable {}

  /** Those of the rows that also meet a condition. */
  RowSet where(String further) {
    return new RowSet(
        description,
        from,
        condition == null ? further : condition + " AND " + further,
        table,
        decisions,
        notices);
  }

  /** The same rows, which are not split, so that one connection reads them, perhaps by an index. */
  RowSet unsplit() {
    Table whole =
        table == null
            ? null
            : new Table(
                table.oid(), table.comment(), table.attributes(), table.key(), List.of(), 0);
    return new RowSet(description, from, condition, whole, decisions, notices);
  }

  /** The query for some of the rows. A line break ends each piece, and any comment in it. */
  String query(@Nullable String select, @Nullable String... conditions) {
    StringBuilder sql = new StringBuilder("SELECT ");
    sql.append(select == null ? "*" : select).append("\nFROM ").append(from);
    sql.append(" WHERE ").append(condition == null ? "true" : condition);
    for (String further : conditions) {
      if (further != null) {
        sql.append(" AND (").append(further).append("\n)");
      }
    }
    return sql.toString();
  }
}
