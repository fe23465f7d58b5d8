package dev.waybill.postgresql.target;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.catalog.ColumnRules;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Defines a stage like an existing table, so that it refuses a row while its line is known. */
final class StageColumns {
  /** The checks that the loaded columns alone decide. */
  private static final String CHECKS =
      """
      SELECT format('CONSTRAINT %%I CHECK (%%s)', conname, pg_get_expr(conbin, conrelid))
      FROM pg_constraint
      WHERE contype = 'c' AND convalidated AND conrelid = %1$s AND conkey <@ ARRAY(
        SELECT attnum FROM pg_attribute WHERE attrelid = %1$s AND attnum > 0 AND attname IN (%2$s))""";

  private StageColumns() {}

  /** What stands between the parentheses of its CREATE TABLE. */
  static String of(
      PgSession session, TableRequest request, PgTable relation, Map<String, ColumnRules> rules)
      throws SQLException {
    // A trigger may yet mend a row that breaks a constraint.
    boolean constrained = !relation.has(PgTable.Trait.BEFORE_TRIGGERS);
    List<String> definitions = new ArrayList<>();
    for (Column column : request.columns()) {
      ColumnRules own = rules.getOrDefault(column.name(), ColumnRules.NONE);
      definitions.add(
          "%s %s%s%s"
              .formatted(
                  Sql.name(column.name()),
                  relation.column(column.name()).typeName(),
                  own.collation(),
                  constrained && own.notNull() ? " NOT NULL" : ""));
    }
    if (constrained) {
      String names =
          request.columns().stream()
              .map(column -> Sql.literal(column.name()))
              .collect(joining(", "));
      definitions.addAll(session.texts(CHECKS.formatted(relation.oid(), names)));
    }
    return String.join(", ", definitions);
  }
}
