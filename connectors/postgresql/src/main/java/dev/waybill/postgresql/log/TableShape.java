package dev.waybill.postgresql.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.source.ChangeSpool;
import dev.waybill.postgresql.catalog.Definitions;
import dev.waybill.postgresql.catalog.TypeCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.decode.KeyText;
import dev.waybill.postgresql.source.LoggableTable;
import dev.waybill.postgresql.type.PgType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * What a snapshot's catalog says of one chosen table, for reading its changes.
 *
 * @param leaves the table, or those of its partitions, that hold rows
 * @param columns the names of all
 * @param key the primary key; empty unless each of its values can be spelled
 * @param isKeyImmediate whether no two rows have one key, even for a moment
 */
record TableShape(
    LoggableTable table,
    String definition,
    List<Leaf> leaves,
    List<String> columns,
    List<KeyColumn> key,
    boolean isKeyImmediate) {
  /**
   * A table that holds rows.
   *
   * @param isPublishable whether its updates and deletes would still work in a publication
   */
  record Leaf(long oid, String sql, boolean isPublishable, boolean isOwned) {}

  record KeyColumn(String name, String type, KeyText.Speller speller) {}

  private static final String KEYS_AND_PARTITIONS =
      """
      SELECT oid::text FROM pg_constraint WHERE conrelid = ANY (members) AND contype = 'p'
      UNION ALL SELECT concat_ws(':', inhrelid, xmin) FROM pg_inherits WHERE inhrelid = ANY (members)""";

  private static final String TABLES =
      """
      SELECT members[1], %s,
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = members[1] AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
        NOT EXISTS (SELECT FROM pg_index WHERE indrelid = ANY (members) AND indisprimary AND NOT indimmediate)
      FROM unnest(%s) AS given, CAST(given AS oid[]) AS members""";

  /**
   * The server refuses updates of a published table that has no replica identity, and from version
   * 18 on of one whose identity has a generated column. TimescaleDB makes and drops its chunks
   * itself.
   */
  private static final String LEAVES =
      """
      SELECT c.oid, format('%%I.%%I', nspname, relname), relpersistence = 'p' AND nspname !~ '^_timescaledb_' AND CASE
          WHEN relreplident = 'f' THEN NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated <> '' AND NOT attisdropped)
          ELSE EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND indisvalid AND indimmediate
            AND (relreplident = 'd' OR indisreplident) AND NOT EXISTS (
              SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated <> '' AND attnum = ANY (indkey))) END,
        pg_has_role(relowner, 'USAGE')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind = 'r' AND c.oid = ANY ('{%s}'::oid[])""";

  private static final String KEYS =
      """
      SELECT attrelid, attname, format_type(atttypid, -1), atttypid::int
      FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
      WHERE contype = 'p' AND conrelid = ANY ('{%s}'::oid[]) ORDER BY array_position(conkey, attnum)""";

  static List<TableShape> of(PgSession session, List<LoggableTable> tables) throws SQLException {
    List<List<Long>> families =
        tables.stream().map(LoggableTable::members).filter(members -> !members.isEmpty()).toList();
    Map<Long, Leaf> leaves = new HashMap<>();
    session
        .query(
            LEAVES.formatted(list(families.stream().flatMap(List::stream))),
            row -> new Leaf(row.getLong(1), row.getString(2), row.getBoolean(3), row.getBoolean(4)))
        .forEach(leaf -> leaves.put(leaf.oid(), leaf));
    Map<Long, List<KeyColumn>> keys =
        keys(session, families.stream().map(members -> members.get(0)));
    record Facts(long root, String definition, List<String> columns, boolean isKeyImmediate) {}
    String given =
        families.stream()
            .map(members -> "'{" + list(members.stream()) + "}'")
            .collect(joining(",", "ARRAY[", "]::text[]"));
    Map<Long, Facts> facts = new HashMap<>();
    session
        .query(
            TABLES.formatted(Definitions.digest("members", KEYS_AND_PARTITIONS), given),
            row ->
                new Facts(
                    row.getLong(1),
                    String.valueOf(row.getString(2)),
                    List.of((String[]) row.getArray(3).getArray()),
                    row.getBoolean(4)))
        .forEach(each -> facts.put(each.root(), each));
    List<TableShape> shapes = new ArrayList<>();
    for (LoggableTable table : tables) {
      Facts own =
          table.members().isEmpty()
              ? new Facts(0, "", List.of(), false)
              : requireNonNull(facts.get(table.members().get(0)));
      List<KeyColumn> key = keys.getOrDefault(own.root(), List.of());
      shapes.add(
          new TableShape(
              table,
              own.definition(),
              table.members().stream().flatMap(oid -> Stream.ofNullable(leaves.get(oid))).toList(),
              own.columns(),
              key.size() == table.key().size() ? key : List.of(),
              own.isKeyImmediate()));
    }
    return shapes;
  }

  /** Leaves out the columns that cannot be spelled. */
  private static Map<Long, List<KeyColumn>> keys(PgSession session, Stream<Long> tables)
      throws SQLException {
    record Part(long table, String name, String type, int typeOid) {}
    TypeCatalog types = new TypeCatalog();
    Map<Long, List<KeyColumn>> keys = new HashMap<>();
    for (Part part :
        session.query(
            KEYS.formatted(list(tables)),
            row -> new Part(row.getLong(1), row.getString(2), row.getString(3), row.getInt(4)))) {
      KeyText.Speller speller = KeyText.of(types.resolve(session, part.typeOid(), -1).family());
      if (speller != null) {
        boolean isBytes =
            types.resolve(session, part.typeOid(), -1).family() == PgType.Family.BYTEA;
        keys.computeIfAbsent(part.table(), table -> new ArrayList<>())
            .add(new KeyColumn(part.name(), isBytes ? "bytea" : part.type(), speller));
      }
    }
    return keys;
  }

  private static String list(Stream<Long> oids) {
    return oids.map(String::valueOf).collect(joining(","));
  }

  boolean isPublishable() {
    return !table.members().isEmpty() && leaves.stream().allMatch(Leaf::isPublishable);
  }

  List<String> keyNames() {
    return key.stream().map(KeyColumn::name).toList();
  }

  /** The condition for the rows with some keys. */
  String lookup(List<List<String>> keys) {
    StringJoiner arrays = new StringJoiner(", ");
    for (int i = 0; i < key.size(); i++) {
      String type = key.get(i).type();
      StringJoiner values = new StringJoiner(",", "ARRAY[", "]::" + type + "[]");
      for (List<String> each : keys) {
        values.add(
            Sql.literal(
                type.equals("bytea") ? "\\x" + ChangeSpool.hexOf(each.get(i)) : each.get(i)));
      }
      arrays.add(values.toString());
    }
    return (key.size() == 1 ? "%s = ANY (%s)" : "(%s) IN (SELECT * FROM unnest(%s))")
        .formatted(Sql.names(keyNames()), arrays);
  }
}
