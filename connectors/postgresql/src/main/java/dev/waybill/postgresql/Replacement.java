package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.TableRequest;
import dev.waybill.postgresql.Relation.Trait;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes a table's old rows, and no other table's. */
final class Replacement {
  // A partition's copy of a constraint has a parent, and follows what is set for that.
  private static final String REFERRERS =
      """
      SELECT conrelid::regclass::text, conname, confdeltype IN ('c', 'n', 'd'),
        CASE WHEN condeferrable THEN format('%s.%I', connamespace::regnamespace, conname) END,
        conrelid, coalesce(pg_partition_root(conrelid)::oid, 0)
      FROM pg_constraint
      WHERE contype = 'f' AND confrelid IN (TABLE tree) AND conrelid NOT IN (TABLE tree)
      ORDER BY conparentid, 1, 2""";

  /**
   * Another table's foreign key to this one.
   *
   * @param deferrable its name for {@code SET CONSTRAINTS}, if it can wait for the commit
   * @param oids of the table, and of the one that it is a partition of
   */
  private record Referrer(
      String table, String key, boolean cascades, @Nullable String deferrable, List<Long> oids) {}

  private final TableRequest request;
  private final Relation relation;
  private boolean done;

  private Replacement(TableRequest request, Relation relation) {
    this.request = request;
    this.relation = relation;
  }

  /**
   * @param together the tables that the load replaces
   */
  static Replacement plan(
      Session session,
      TableRequest request,
      Relation relation,
      Collection<Relation> together,
      String loadId)
      throws SQLException {
    Replacement replacement = new Replacement(request, relation);
    if (relation.has(Trait.VIEW, Trait.FOREIGN)) {
      throw replacement.refusal(
          ErrorCode.INVALID_OPTION, "it is a view or a foreign table; replace the table behind it");
    }
    if (request.truncate() && relation.has(Trait.POLICIES)) {
      throw replacement.refusal(
          ErrorCode.ACCESS_DENIED,
          "TRUNCATE would also remove rows that row-level security hides; leave out --truncate");
    }
    if (request.truncate() && TableLocks.isReadBy(session, relation.sql(), loadId)) {
      throw replacement.refusal(
          ErrorCode.INVALID_OPTION,
          "this load also reads it, so TRUNCATE would wait for ever; leave out --truncate");
    }
    replacement.checkedReferrers(session, together);
    return replacement;
  }

  String statement() {
    return (request.truncate() ? "TRUNCATE " : "DELETE FROM ") + relation.sql();
  }

  /** Empties tables that refer to each other. Their stages then find nothing left to do. */
  static void runTogether(Session session, List<Replacement> childrenFirst) throws SQLException {
    List<Relation> together = childrenFirst.stream().map(each -> each.relation).toList();
    // TRUNCATE takes a parent only in one statement with its children.
    String truncate = together.stream().map(Relation::sql).collect(joining(", ", "TRUNCATE ", ""));
    boolean truncated = false;
    for (Replacement replacement : childrenFirst) {
      if (!truncated) {
        truncated = replacement.request.truncate();
        replacement.run(session, together, truncated ? truncate : replacement.statement());
      }
      replacement.done = true;
    }
  }

  /** Returns how many rows went, where the server says. */
  long run(Session session) throws SQLException {
    return done ? 0 : run(session, List.of(), statement());
  }

  private long run(Session session, Collection<Relation> together, String statement)
      throws SQLException {
    // Readers pass this lock. Writers wait, or their rows would mix with the new ones.
    session.execute(
        "LOCK TABLE %s IN %s EXCLUSIVE MODE"
            .formatted(relation.sql(), request.truncate() ? "ACCESS" : "SHARE ROW"));
    for (Referrer referrer : checkedReferrers(session, together)) {
      if (referrer.deferrable() != null) {
        session.execute("SET CONSTRAINTS " + referrer.deferrable() + " DEFERRED");
      }
    }
    long removed;
    try {
      removed = session.execute(statement);
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "23503", "23001")) {
        throw e;
      }
      throw refusal(
          ErrorCode.CONSTRAINT_VIOLATED,
          ServerErrors.text(e)
              + "; make that foreign key DEFERRABLE, or remove the rows that refer to this table");
    }
    if (relation.has(Trait.TRIGGERS, Trait.RULES, Trait.POLICIES)
        && session.isTrue("has_any_column_privilege(" + relation.oid() + "::oid, 'SELECT')")
        && session.isTrue("EXISTS (SELECT FROM " + relation.sql() + ")")) {
      throw refusal(
          ErrorCode.CONSTRAINT_VIOLATED,
          "a trigger, rule or policy keeps old rows from being deleted; disable it, or use --mode append");
    }
    return removed;
  }

  private List<Referrer> checkedReferrers(Session session, Collection<Relation> together)
      throws SQLException {
    List<Referrer> referrers =
        session.query(
            Relation.withTree(relation.oid()) + REFERRERS,
            row ->
                new Referrer(
                    row.getString(1),
                    row.getString(2),
                    row.getBoolean(3),
                    row.getString(4),
                    List.of(row.getLong(5), row.getLong(6))));
    for (Referrer referrer : referrers) {
      boolean emptied =
          together.stream()
              .anyMatch(
                  other -> referrer.oids().contains(other.oid()) && !other.has(Trait.POLICIES));
      if (!emptied && (referrer.cascades() || request.truncate())) {
        throw refusal(
            ErrorCode.CONSTRAINT_VIOLATED,
            "foreign key %s of table %s %s"
                .formatted(
                    Texts.quote(referrer.key()),
                    Texts.quote(referrer.table()),
                    referrer.cascades()
                        ? "would cascade the delete into that table; make it ON DELETE NO ACTION DEFERRABLE, or use --mode append"
                        : "rules out TRUNCATE; leave out --truncate"));
      }
    }
    return referrers;
  }

  private LoadException refusal(ErrorCode code, String reason) {
    return new LoadException(
        code, "cannot replace table " + Texts.quote(request.name().toString()) + ": " + reason);
  }
}
