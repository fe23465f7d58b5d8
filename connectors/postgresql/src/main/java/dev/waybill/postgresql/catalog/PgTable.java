package dev.waybill.postgresql.catalog;

import dev.waybill.api.target.ExistingColumn;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A table or view of the server, and what a load has to know about it.
 *
 * @param traits those of its partitions and children included
 */
public record PgTable(
    long oid, String schema, String name, Set<Trait> traits, List<Attribute> columns) {
  /** What sets a table apart from a plain one. */
  public enum Trait {
    VIEW,
    FOREIGN,
    /** Row-level security applies to this user. */
    POLICIES,
    RULES,
    TRIGGERS,
    /** A trigger sees each new row first, and may fill or drop it. */
    BEFORE_TRIGGERS,
    /** A trigger raises INFO, the one kind of message that a client cannot turn off. */
    TALKING_TRIGGERS,
    FOREIGN_KEYS,
    /** A row may refer to a later one, and the key is checked after each statement. */
    SELF_REFERENCE,
    /** Tables inherit from it that are neither partitions nor the chunks of a hypertable. */
    CHILDREN,
    /** A trigger or rule puts new rows into its children, as if they were partitions. */
    ROUTES_TO_CHILDREN
  }

  /** A column. */
  public record Attribute(
      String name, String typeName, PgType type, ExistingColumn.Filling filling) {}

  public boolean has(Trait... any) {
    return Arrays.stream(any).anyMatch(traits::contains);
  }

  public Attribute column(String columnName) {
    return columns.stream()
        .filter(column -> column.name().equals(columnName))
        .findFirst()
        .orElseThrow();
  }

  public String sql() {
    return Sql.name(schema, name);
  }

  /** Whether a load must keep off rows that a query of the table would show. */
  public boolean leavesChildrenAlone() {
    return has(Trait.CHILDREN) && !has(Trait.ROUTES_TO_CHILDREN);
  }

  /** The table in a statement that reads, changes or locks the rows that a load deals with. */
  public String ownRows() {
    return (leavesChildrenAlone() ? "ONLY " : "") + sql();
  }

  /** Starts a query in which {@code tree} lists the tables that hold {@link #ownRows}. */
  public String withOwnTree() {
    return leavesChildrenAlone() ? "WITH tree(id) AS (SELECT " + oid + "::oid)\n" : withTree(oid);
  }

  /** Starts a query in which {@code tree} lists a table with its partitions and children. */
  static String withTree(long oid) {
    return """
        WITH RECURSIVE tree(id) AS (
          SELECT %s::oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id)
        """
        .formatted(oid);
  }
}
