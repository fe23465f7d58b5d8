package dev.waybill.postgresql.log;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.run.DigestText;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sync's publication. It lists tables one by one, as one of a schema or of a partitioned table
 * would also take in later tables that have no replica identity.
 *
 * @param version null if there is no such publication
 * @param isWhole whether it publishes every kind of change
 * @param entries by the oids of their tables
 */
record Publication(
    String name,
    @Nullable String version,
    boolean isWhole,
    boolean isOwned,
    Map<Long, Entry> entries) {
  /**
   * A published table.
   *
   * @param id empty if only some of its rows or columns are published
   */
  record Entry(long table, String sql, String id) {}

  private static final String ITSELF =
      """
      SELECT xmin::text, pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT pubviaroot, pg_has_role(pubowner, 'USAGE')
      FROM pg_publication WHERE pubname = %s""";

  private static final String ENTRIES =
      """
      SELECT prrelid, prrelid::regclass::text,
        CASE WHEN coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NULL THEN r.oid::text ELSE '' END
      FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid WHERE pubname = %s""";

  static Publication of(PgSession session, String name) throws SQLException {
    Map<Long, Entry> entries = new HashMap<>();
    session
        .query(
            ENTRIES.formatted(Sql.literal(name)),
            row -> new Entry(row.getLong(1), row.getString(2), row.getString(3)))
        .forEach(entry -> entries.put(entry.table(), entry));
    return session
        .query(
            ITSELF.formatted(Sql.literal(name)),
            row ->
                new Publication(
                    name, row.getString(1), row.getBoolean(2), row.getBoolean(3), entries))
        .stream()
        .findFirst()
        .orElse(new Publication(name, null, false, false, Map.of()));
  }

  boolean exists() {
    return version != null;
  }

  /** See {@link Position.Coverage#membership}. */
  String membership(TableShape table) {
    List<String> ids =
        table.leaves().stream()
            .map(leaf -> entries.get(leaf.oid()))
            .map(entry -> entry == null ? "" : entry.id())
            .toList();
    return !isWhole || !table.isPublishable() || ids.contains("")
        ? ""
        : DigestText.digest(version + ids);
  }

  /** The tables that it should have, and lacks. */
  List<TableShape.Leaf> lacking(List<TableShape> tables) {
    return wanted(tables).filter(leaf -> !entries.containsKey(leaf.oid())).toList();
  }

  private static Stream<TableShape.Leaf> wanted(List<TableShape> tables) {
    return tables.stream()
        .filter(TableShape::isPublishable)
        .flatMap(table -> table.leaves().stream());
  }

  /** The statement that creates it with some tables, or adds them. */
  String adding(List<TableShape.Leaf> leaves) {
    String list = leaves.stream().map(leaf -> "ONLY " + leaf.sql()).collect(joining(", "));
    return exists()
        ? "ALTER PUBLICATION %s ADD TABLE %s;".formatted(name, list)
        : "CREATE PUBLICATION %s%s;".formatted(name, leaves.isEmpty() ? "" : " FOR TABLE " + list);
  }

  /**
   * The statement that takes out the tables which are no longer chosen, or have lost their key;
   * null if there are none.
   */
  @Nullable String trimming(List<TableShape> tables) {
    Set<Long> wanted = wanted(tables).map(TableShape.Leaf::oid).collect(toSet());
    String list =
        entries.values().stream()
            .filter(entry -> !wanted.contains(entry.table()))
            .map(entry -> "ONLY " + entry.sql())
            .collect(joining(", "));
    return list.isEmpty() ? null : "ALTER PUBLICATION %s DROP TABLE %s;".formatted(name, list);
  }
}
