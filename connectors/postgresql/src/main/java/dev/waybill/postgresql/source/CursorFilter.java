package dev.waybill.postgresql.source;

import dev.waybill.api.source.LowerBound;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType.Family;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;

/** Leaves the rows below a cursor on the server. */
final class CursorFilter {
  private static final Pattern TOTAL_COST = Pattern.compile("\"Total Cost\": ([\\d.]+)");

  private CursorFilter() {}

  /** The rows from a bound on; all of them if the server's order may not be the cursor's. */
  static RowSet of(PgSession session, RowSet rows, LowerBound bound) throws SQLException {
    List<Field> fields =
        session.describe(rows.query(null) + " LIMIT 0").stream()
            .filter(field -> field.getColumnLabel().equalsIgnoreCase(bound.column()))
            .toList();
    String literal =
        fields.size() == 1 ? literal(Family.ofOid(fields.get(0).getOID()), bound) : null;
    if (literal == null) {
      return rows;
    }
    String from =
        "(%1$s >= %2$s OR %1$s IS NULL)"
            .formatted(Sql.name(fields.get(0).getColumnLabel()), literal);
    RowSet.Table table = rows.table();
    if (table != null && needsNoFullScan(session, rows.query(null, from), table)) {
      // Without its pages the table is not split, so it is read by its index, on one connection.
      table =
          new RowSet.Table(
              table.oid(), table.comment(), table.attributes(), table.key(), List.of(), 0);
    }
    return new RowSet(
        rows.description(),
        rows.from(),
        rows.condition() == null ? from : rows.condition() + " AND " + from,
        table,
        rows.decisions(),
        rows.notices());
  }

  /** A literal of the column's own type, since an index serves no other. */
  private static @Nullable String literal(Family family, LowerBound bound) {
    BigDecimal number = bound.number();
    if (number != null) {
      return switch (family) {
        case SMALLINT, INTEGER, BIGINT -> number.setScale(0, RoundingMode.FLOOR).toPlainString();
        case NUMERIC -> number.toPlainString();
        default -> null;
      };
    }
    TypeKind kind =
        switch (family) {
          case DATE -> TypeKind.DATE;
          case TIMESTAMP -> TypeKind.TIMESTAMP;
          case TIMESTAMPTZ -> TypeKind.TIMESTAMPTZ;
          default -> null;
        };
    String time = kind == bound.type().kind() ? bound.time(DataType.MICROSECONDS) : null;
    return time == null ? null : Sql.literal(kind == TypeKind.TIMESTAMPTZ ? time + "+00" : time);
  }

  /** Reading every page costs the planner at least 1 for each. */
  private static boolean needsNoFullScan(PgSession session, String query, RowSet.Table table)
      throws SQLException {
    Matcher cost = TOTAL_COST.matcher(session.texts("EXPLAIN (FORMAT JSON) " + query).get(0));
    return cost.find()
        && Double.parseDouble(cost.group(1))
            < table.pages().stream().mapToLong(Long::longValue).sum();
  }
}
