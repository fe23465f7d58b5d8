package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.target.ParentsFirst;
import dev.waybill.api.target.TablePlan;
import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What happens to a load's existing tables before any row is staged, and in which order. */
final class Preparation {
  private static final String KEYS =
      """
      SELECT conrelid, confrelid,
        CASE WHEN condeferrable THEN format('%%s.%%I', connamespace::regnamespace, conname) END
      FROM pg_constraint
      WHERE contype = 'f' AND conrelid <> confrelid AND conrelid IN (%1$s) AND confrelid IN (%1$s)
      ORDER BY oid""";

  /** An existing table of the load. */
  private record Table(long oid, ColumnChanges changes, @Nullable Replacement replacement) {}

  /**
   * A foreign key between two of them.
   *
   * @param deferrable its name for {@code SET CONSTRAINTS}, if it can wait for the commit
   */
  private record Key(TableName child, TableName parent, @Nullable String deferrable) {}

  private final Map<TableName, Table> tables = new ConcurrentHashMap<>();

  /** Adds a table, and returns its plan with the changes to its columns. */
  TablePlan add(TableLoad load, ColumnChanges changes) {
    TablePlan plan = load.plan();
    tables.put(
        plan.request().name(), new Table(changes.relation().oid(), changes, load.replacement()));
    return new TablePlan(
        plan.request(),
        plan.columns(),
        Stream.concat(changes.statements().stream(), plan.statements().stream()).toList(),
        plan.notices());
  }

  /** Changes columns, empties tables that are replaced together, and returns the staging order. */
  List<TableName> run(PgSession session, List<TableName> names) throws SQLException {
    List<TableName> existing = names.stream().filter(tables::containsKey).toList();
    for (TableName name : existing) {
      table(name).changes().run(session);
    }
    List<Key> keys = existing.size() < 2 ? List.of() : keys(session, existing);
    if (keys.isEmpty()) {
      return names;
    }
    // The second pass breaks any circle at a key that can wait.
    List<TableName> order =
        order(order(names, keys), keys.stream().filter(key -> key.deferrable() == null).toList());
    for (Key key : keys) {
      if (key.deferrable() != null && order.indexOf(key.child()) < order.indexOf(key.parent())) {
        session.execute("SET CONSTRAINTS " + key.deferrable() + " DEFERRED");
      }
    }
    List<Replacement> childrenFirst = new ArrayList<>();
    for (TableName name : order) {
      Replacement replacement = tables.containsKey(name) ? table(name).replacement() : null;
      if (replacement != null) {
        childrenFirst.add(0, replacement);
      }
    }
    Replacement.runTogether(session, childrenFirst);
    return order;
  }

  private Table table(TableName name) {
    return requireNonNull(tables.get(name));
  }

  private static List<TableName> order(List<TableName> names, List<Key> keys) {
    return ParentsFirst.order(
        names,
        name -> keys.stream().filter(key -> key.child().equals(name)).map(Key::parent).toList());
  }

  private List<Key> keys(PgSession session, List<TableName> names) throws SQLException {
    Map<Long, TableName> byOid = new HashMap<>();
    names.forEach(name -> byOid.put(table(name).oid(), name));
    return session.query(
        KEYS.formatted(byOid.keySet().stream().map(oid -> oid + "::oid").collect(joining(", "))),
        row ->
            new Key(
                requireNonNull(byOid.get(row.getLong(1))),
                requireNonNull(byOid.get(row.getLong(2))),
                row.getString(3)));
  }
}
