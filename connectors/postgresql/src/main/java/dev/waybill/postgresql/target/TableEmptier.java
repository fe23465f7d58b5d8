package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.postgresql.catalog.Inheritance;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.catalog.TableLocks;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Removes a table's old rows, and no other table's. */
final class TableEmptier {
  // A partition's copy of a constraint has a parent, and follows what is set for that.
  // No index finds the keys to a table, so they are looked for only if it may have their triggers.
  private static final String REFERRERS =
      """
      SELECT conrelid::regclass::text, conname, confdeltype IN ('c', 'n', 'd'),
        CASE WHEN condeferrable THEN format('%s.%I', connamespace::regnamespace, conname) END,
        conrelid, ARRAY(WITH RECURSIVE above(id) AS (
          SELECT conrelid UNION SELECT inhparent FROM pg_inherits JOIN above ON inhrelid = id)
          SELECT id::bigint FROM above)
      FROM pg_constraint
      WHERE contype = 'f' AND confrelid IN (TABLE tree) AND conrelid NOT IN (TABLE tree)
        AND EXISTS (SELECT FROM pg_class WHERE oid = ANY (ARRAY(TABLE tree)) AND (relhastriggers OR relkind = 'p'))
      ORDER BY conparentid, 1, 2""";

  /**
   * Another table's foreign key to this one.
   *
   * @param deferrable its name for {@code SET CONSTRAINTS}, if it can wait for the commit
   * @param lineage the oids of the table and of all that it inherits from
   */
  private record Referrer(
      String table,
      String key,
      boolean cascades,
      @Nullable String deferrable,
      long oid,
      List<Long> lineage) {
    static Referrer read(ResultSet row) throws SQLException {
      return new Referrer(
          row.getString(1),
          row.getString(2),
          row.getBoolean(3),
          row.getString(4),
          row.getLong(5),
          List.of((Long[]) row.getArray(6).getArray()));
    }

    boolean isEmptiedWith(PgTable other) {
      return !other.has(Trait.POLICIES)
          && (other.leavesChildrenAlone() ? other.oid() == oid : lineage.contains(other.oid()));
    }
  }

  private final TableName name;
  private final boolean truncates;
  private final PgTable relation;
  private boolean estimatesRemoved;

  private TableEmptier(TableName name, boolean truncates, PgTable relation) {
    this.name = name;
    this.truncates = truncates;
    this.relation = relation;
  }

  /**
   * @param together the tables that the load replaces
   */
  static TableEmptier plan(
      PgSession session,
      TableName name,
      boolean truncates,
      PgTable relation,
      Collection<PgTable> together,
      String loadId)
      throws SQLException {
    TableEmptier emptier = new TableEmptier(name, truncates, relation);
    if (relation.has(Trait.VIEW, Trait.FOREIGN)) {
      throw emptier.refusal(
          ErrorCode.INVALID_OPTION, "it is a view or a foreign table; replace the table behind it");
    }
    if (truncates && relation.has(Trait.POLICIES)) {
      throw emptier.refusal(
          ErrorCode.ACCESS_DENIED,
          "TRUNCATE would also remove rows that row-level security hides; leave out --truncate");
    }
    if (truncates && TableLocks.isReadBy(session, relation, loadId)) {
      throw emptier.refusal(
          ErrorCode.INVALID_OPTION,
          "this load also reads it, so TRUNCATE would wait for ever; leave out --truncate");
    }
    emptier.requireNoPartitionIn(session, together);
    emptier.requireHarmless(
        relation.lookUp(session, relation.withOwnTree("table_id") + REFERRERS, Referrer::read),
        together);
    emptier.estimatesRemoved = truncates && !emptier.mayRead(session);
    return emptier;
  }

  /** Emptying the table would remove the rows that the load gives to one of its partitions. */
  private void requireNoPartitionIn(PgSession session, Collection<PgTable> together)
      throws SQLException {
    if (together.size() < 2) {
      return;
    }
    List<Long> tree =
        relation.lookUp(
            session, relation.withOwnTree("table_id") + "TABLE tree", row -> row.getLong(1));
    if (tree.size() == 1) {
      return;
    }
    for (PgTable other : together) {
      if (other.oid() != relation.oid() && tree.contains(other.oid())) {
        throw refusal(
            ErrorCode.INVALID_OPTION,
            "the load also replaces %s, which is a part of it; leave one of the two out with --exclude"
                .formatted(Texts.quote(other.name())));
      }
    }
  }

  String statement() {
    return (truncates ? "TRUNCATE " : "DELETE FROM ") + relation.ownRows();
  }

  List<String> notices() {
    List<String> notices = new ArrayList<>();
    if (relation.has(Trait.POLICIES)) {
      notices.add("row-level security applies, so only the rows that this user sees are replaced");
    }
    if (relation.leavesChildrenAlone()) {
      notices.add("only the table's own rows are replaced, not those of its child tables");
    }
    if (estimatesRemoved) {
      notices.add(
          "this user may not read the table, so the count of its old rows is the server's estimate");
    }
    return notices;
  }

  /** Refuses new rows that may have gone to children whose old rows stay. */
  void requireNoneDiverted(long dropped) {
    if (dropped > 0 && relation.leavesChildrenAlone()) {
      throw refusal(ErrorCode.CONSTRAINT_VIOLATED, Inheritance.ROWS_DIVERTED);
    }
  }

  /**
   * Empties tables that refer to each other, and returns how many rows each had.
   *
   * @param inCircle whether no order would do
   */
  static Map<TableName, Long> runTogether(
      PgSession session, List<TableEmptier> childrenFirst, boolean inCircle) throws SQLException {
    List<PgTable> together = childrenFirst.stream().map(each -> each.relation).toList();
    for (TableEmptier each : childrenFirst) {
      each.lock(session, together);
    }
    Map<TableName, Long> removed = new HashMap<>();
    List<TableEmptier> truncated = childrenFirst.stream().filter(each -> each.truncates).toList();
    if (inCircle
        && truncated.isEmpty()
        && together.stream().noneMatch(table -> table.has(Trait.RULES))) {
      return deleteAtOnce(session, childrenFirst);
    }
    for (TableEmptier each : childrenFirst) {
      removed.put(
          each.name,
          each.truncates ? each.count(session) : each.remove(session, each.statement(), "true"));
    }
    if (!truncated.isEmpty()) {
      // TRUNCATE takes a parent only in one statement with its children.
      truncated
          .get(0)
          .remove(
              session,
              truncated.stream()
                  .map(each -> each.relation.ownRows())
                  .collect(joining(", ", "TRUNCATE ", "")),
              "true");
    }
    return removed;
  }

  /** Foreign keys are tested only at the end of a statement, even those with RESTRICT. */
  private static Map<TableName, Long> deleteAtOnce(PgSession session, List<TableEmptier> tables)
      throws SQLException {
    StringJoiner deletes = new StringJoiner(", ", "WITH ", " ");
    StringJoiner counts = new StringJoiner(" UNION ALL ");
    for (int i = 0; i < tables.size(); i++) {
      deletes.add("d%s AS (%s RETURNING 1)".formatted(i, tables.get(i).statement()));
      counts.add("SELECT %s, count(*) FROM d%<s".formatted(i));
    }
    Map<TableName, Long> removed = new HashMap<>();
    session
        .query(
            deletes.toString() + counts,
            row -> Map.entry(tables.get(row.getInt(1)).name, row.getLong(2)))
        .forEach(count -> removed.put(count.getKey(), count.getValue()));
    for (TableEmptier each : tables) {
      each.requireGone(session, "true");
    }
    return removed;
  }

  /** Returns how many rows went. */
  long run(PgSession session) throws SQLException {
    return requireNonNull(runTogether(session, List.of(this), false).get(name));
  }

  /** The same for the rows that meet a condition. */
  long run(PgSession session, String condition) throws SQLException {
    lock(session, List.of(relation));
    return remove(session, statement() + " WHERE " + condition, condition);
  }

  private void lock(PgSession session, Collection<PgTable> together) throws SQLException {
    // Readers pass this lock. Writers wait, or their rows would mix with the new ones.
    String lock =
        "LOCK TABLE %s IN %s EXCLUSIVE MODE; "
            .formatted(relation.ownRows(), truncates ? "ACCESS" : "SHARE ROW");
    List<Referrer> referrers =
        session.query(lock + relation.withOwnTree() + REFERRERS, Referrer::read);
    requireHarmless(referrers, together);
    for (Referrer referrer : referrers) {
      if (referrer.deferrable() != null) {
        session.execute("SET CONSTRAINTS " + referrer.deferrable() + " DEFERRED");
      }
    }
  }

  /** TRUNCATE reports no count. */
  private long count(PgSession session) throws SQLException {
    String count =
        estimatesRemoved
            ? relation.withOwnTree() + "SELECT sum(pg_stat_get_live_tuples(id)) FROM tree"
            : "SELECT count(*) FROM " + relation.ownRows();
    return session.query(count, row -> row.getLong(1)).get(0);
  }

  private long remove(PgSession session, String statement, String condition) throws SQLException {
    long deleted;
    try {
      deleted = session.execute(statement);
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "23503", "23001")) {
        throw e;
      }
      throw refusal(
          ErrorCode.CONSTRAINT_VIOLATED,
          ServerErrors.text(e)
              + "; make that foreign key DEFERRABLE, or remove the rows that refer to this table");
    }
    requireGone(session, condition);
    return deleted;
  }

  private void requireGone(PgSession session, String condition) throws SQLException {
    if (relation.has(Trait.TRIGGERS, Trait.RULES, Trait.POLICIES)
        && mayRead(session)
        && session.isTrue(
            "EXISTS (SELECT FROM %s WHERE %s)".formatted(relation.ownRows(), condition))) {
      throw refusal(
          ErrorCode.CONSTRAINT_VIOLATED,
          "a trigger, rule or policy keeps old rows from being deleted; disable it, or use --mode append");
    }
  }

  private boolean mayRead(PgSession session) throws SQLException {
    return relation.isTrue(session, "has_any_column_privilege(table_id, 'SELECT')");
  }

  private void requireHarmless(List<Referrer> referrers, Collection<PgTable> together) {
    for (Referrer referrer : referrers) {
      boolean emptied = together.stream().anyMatch(referrer::isEmptiedWith);
      if (!emptied && (referrer.cascades() || truncates)) {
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
  }

  private LoadException refusal(ErrorCode code, String reason) {
    return new LoadException(
        code, "cannot replace table " + Texts.quote(name.toString()) + ": " + reason);
  }
}
