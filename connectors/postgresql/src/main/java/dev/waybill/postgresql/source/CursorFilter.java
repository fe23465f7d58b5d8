package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNullElse;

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
    Field field = fieldOf(session, rows, bound);
    String from = field == null ? null : atLeast(field, bound);
    return from == null ? rows : narrowed(session, rows, from);
  }

  /**
   * See {@link SourceTable#withLateRows}.
   *
   * @param unseen the condition for the rows that the earlier view lacked
   */
  static @Nullable RowSet withLateRows(
      PgSession session,
      RowSet rows,
      LowerBound bound,
      @Nullable LowerBound floor,
      String unseen,
      boolean withTies)
      throws SQLException {
    Field field = fieldOf(session, rows, bound);
    String from = field == null ? null : atLeast(field, bound);
    if (field == null || from == null) {
      return null;
    }
    String within = requireNonNullElse(floor == null ? null : atLeast(field, floor), "true");
    if (!withTies) {
      return narrowed(session, rows, "%s AND (%s OR %s)".formatted(within, from, unseen));
    }
    String name = Sql.name(field.getColumnLabel());
    // Each split would run the subquery again.
    return rows.where(
            "%s AND (%s OR %s IN (%s))"
                .formatted(within, from, name, rows.query(name, within, unseen)))
        .unsplit();
  }

  private static @Nullable Field fieldOf(PgSession session, RowSet rows, LowerBound bound)
      throws SQLException {
    List<Field> fields =
        session.describe(rows.query(null) + " LIMIT 0").stream()
            .filter(field -> field.getColumnLabel().equalsIgnoreCase(bound.column()))
            .toList();
    return fields.size() == 1 ? fields.get(0) : null;
  }

  private static @Nullable String atLeast(Field field, LowerBound bound) {
    String literal = literal(Family.ofOid(field.getOID()), bound);
    return literal == null
        ? null
        : "(%1$s >= %2$s OR %1$s IS NULL)".formatted(Sql.name(field.getColumnLabel()), literal);
  }

  private static RowSet narrowed(PgSession session, RowSet rows, String condition)
      throws SQLException {
    RowSet some = rows.where(condition);
    RowSet.Table table = rows.table();
    return table != null && needsNoFullScan(session, some.query(null), table)
        ? some.unsplit()
        : some;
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
