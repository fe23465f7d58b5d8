package dev.waybill.jdbc.sqlite;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.MergeSyntax;
import dev.waybill.kit.sql.dialect.MergeDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** SQLite's comparisons, which go by the collation of their left side, and its UPDATE FROM. */
record SqliteMerges(Sqlite database) implements MergeSyntax {
  private static final Set<TypeKind> TIMESTAMPS = Set.of(TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

  @Override
  public boolean canJoin(JdbcColumn column) {
    return true;
  }

  @Override
  public String equal(String stored, String staged) {
    return stored + " IS " + staged;
  }

  @Override
  public boolean matchesNulls() {
    return true;
  }

  @Override
  public String same(JdbcColumn column, String stored, String staged) {
    return "%1$s IS %2$s COLLATE BINARY AND typeof(%1$s) = typeof(%2$s)".formatted(stored, staged);
  }

  @Override
  public boolean ignoresCollations() {
    return true;
  }

  /** A column has a collation only if its definition names one. */
  @Override
  public boolean collatesKey(JdbcSession session, JdbcTable table) {
    return true;
  }

  @Override
  public String sortable(JdbcColumn column, String value) {
    DataType type = column.type();
    if (type != null && TIMESTAMPS.contains(type.kind())) {
      return instant(value);
    }
    return SqliteTypes.isDecimalText(column)
        ? "CAST(" + value + " AS NUMERIC)"
        : value + " COLLATE BINARY";
  }

  /**
   * Other programs spell a timestamp with a T or an offset, so its text does not sort. SQLite's
   * functions read milliseconds, and the fraction breaks their ties. What they cannot read sorts
   * first.
   */
  private static String instant(String value) {
    return "(coalesce(julianday(%1$s), 0), CASE substr(%1$s, 20, 1) WHEN '.' THEN CAST(substr(%1$s, 20) AS REAL) ELSE 0 END)"
        .formatted(value);
  }

  @Override
  public String characterAt(String text, int position) {
    return "substr(%s, %s, 1)".formatted(text, position);
  }

  /** A stage lacks its table's collations, but a UNION takes on those of its first query. */
  @Override
  public String inKeyCollations(JdbcSession session, JdbcTable table, String stage)
      throws SQLException {
    if (!table.looksUpByPrimaryKey()) {
      return "(SELECT %1$s FROM %2$s WHERE 0 UNION ALL SELECT %1$s FROM %3$s)"
          .formatted(database.quote(table.work().lookupKey()), database.quote(table.name()), stage);
    }
    // A primary key may have collations of its own.
    List<String> key =
        session.query(
            "SELECT c.name, c.coll FROM pragma_index_list(?) i, pragma_index_xinfo(i.name) c WHERE i.origin = 'pk' AND c.key",
            row ->
                "%1$s COLLATE %2$s AS %1$s"
                    .formatted(database.quote(row.getString(1)), database.quote(row.getString(2))),
            table.name().name());
    return key.isEmpty() ? stage : "(SELECT %s FROM %s)".formatted(String.join(", ", key), stage);
  }

  /** A table's own ON CONFLICT clause would drop or replace rows unnoticed. */
  @Override
  public String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    return "UPDATE OR ABORT %s AS %s SET %s FROM %s WHERE %s"
        .formatted(table, alias, MergeDialect.assignments(values), other, on);
  }

  @Override
  public String delete(String table, String alias, String other, String on) {
    return MergeSyntax.super.delete(table, "AS " + alias, other, on);
  }
}
