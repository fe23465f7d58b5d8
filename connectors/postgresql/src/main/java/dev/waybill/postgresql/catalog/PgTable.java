package dev.waybill.postgresql.catalog;

import dev.waybill.api.connector.RowReader;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A table or view of the server, and what a load has to know about it.
 *
 * @param traits those of its partitions and children included
 */
public record PgTable(
    long oid,
    String schema,
    String name,
    Set<Trait> traits,
    List<Attribute> columns,
    TableGroup group) {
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

  /** The table with other columns. Nothing that was looked up before holds for it. */
  public PgTable altered(List<Attribute> newColumns) {
    return new PgTable(oid, schema, name, traits, newColumns, new TableGroup(List.of(oid)));
  }

  /**
   * Runs a query of the catalog, which calls this table's oid {@code table_id}. The answer may date
   * from when another table of the group was asked the same.
   */
  public <T> List<T> lookUp(PgSession session, String sql, RowReader<T> reader)
      throws SQLException {
    return group.lookUp(session, oid, sql, reader);
  }

  /** The same for a condition. */
  public boolean isTrue(PgSession session, String condition) throws SQLException {
    return lookUp(session, "SELECT " + condition, row -> row.getBoolean(1)).get(0);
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
    return withOwnTree(Long.toString(oid));
  }

  /** The same, for {@link #lookUp} with {@code table_id} as the root. */
  public String withOwnTree(String root) {
    return leavesChildrenAlone() ? "WITH tree(id) AS (SELECT " + root + "::oid)\n" : withTree(root);
  }

  /** Starts a query in which {@code tree} lists a table with its partitions and children. */
  static String withTree(long oid) {
    return withTree(Long.toString(oid));
  }

  static String withTree(String oid) {
    return """
        WITH RECURSIVE tree(id) AS (
          SELECT %s::oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id)
        """
        .formatted(oid);
  }
}
