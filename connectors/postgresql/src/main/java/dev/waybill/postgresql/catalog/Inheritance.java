package dev.waybill.postgresql.catalog;

import dev.waybill.api.TableName;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a load into a table reaches the tables that inherit from it. It does only where
 * they serve as partitions: the parent sends new rows to them, and the load writes none by itself.
 */
public final class Inheritance {
  /** Why a replace or merge stops that has left the children alone, and finds rows missing. */
  public static final String ROWS_DIVERTED =
      "a trigger or rule dropped rows or sent them to child tables, where they would join the old rows; load each child table by itself, or use --mode append";

  private static final String CHILDREN =
      """
      SELECT id, nspname, relname
      FROM tree JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = relnamespace
      WHERE id <>\s""";

  private record Child(long oid, TableName name) {}

  private Inheritance() {}

  /** A table as a load of these tables sees it. */
  public static PgTable among(PgSession session, PgTable table, Collection<PgTable> loaded)
      throws SQLException {
    if (!table.has(Trait.ROUTES_TO_CHILDREN)
        || children(session, table).stream()
            .noneMatch(child -> loaded.stream().anyMatch(other -> other.oid() == child.oid()))) {
      return table;
    }
    Set<Trait> traits = EnumSet.copyOf(table.traits());
    traits.remove(Trait.ROUTES_TO_CHILDREN);
    return new PgTable(
        table.oid(), table.schema(), table.name(), traits, table.columns(), table.group());
  }

  /** The descendants whose rows a load of these tables does not count as the table's. */
  public static List<TableName> childTables(
      PgSession session, @Nullable PgTable table, Collection<PgTable> loaded) throws SQLException {
    return table != null && among(session, table, loaded).leavesChildrenAlone()
        ? children(session, table).stream().map(Child::name).toList()
        : List.of();
  }

  private static List<Child> children(PgSession session, PgTable table) throws SQLException {
    return session.query(
        PgTable.withTree(table.oid()) + CHILDREN + table.oid(),
        row -> new Child(row.getLong(1), new TableName(row.getString(2), row.getString(3))));
  }
}
