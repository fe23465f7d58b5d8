package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.connector.RowReader;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.decode.ServerEncoding;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sizes, keys, constraints and comments, looked up for all of a load's tables at once. */
final class TableFacts {
  private static final int FIRST_WITH_PAGE_RANGES = 14;
  private static final String SIZES =
      """
      SELECT oid, pg_relation_size(oid) / current_setting('block_size')::int, pg_table_size(oid)
      FROM unnest(%s) AS oid""";

  /** A partitioned table's key is invalid, and not enforced, until every partition has it too. */
  private static final String KEYS =
      """
      SELECT conrelid, conkey::int[] FROM pg_constraint JOIN pg_index ON indexrelid = conindid
      WHERE contype = 'p' AND indisvalid AND conrelid = ANY (%s)""";

  /** Nothing enforces a foreign table's constraints, nor an unvalidated one on the old rows. */
  private static final String ATTRIBUTES =
      """
      SELECT attrelid, attnum, attnotnull AND relkind <> 'f' AND NOT EXISTS (SELECT FROM pg_constraint
          WHERE conrelid = attrelid AND contype = 'n' AND NOT convalidated AND attnum = ANY (conkey)),
        %s
      FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
      WHERE attrelid = ANY (%s) AND attnum > 0 AND NOT attisdropped""";

  private record Size(long pages, long bytes) {}

  private final Map<Long, Size> sizes = new HashMap<>();
  private final Map<Long, List<Integer>> keys = new HashMap<>();
  private final Map<Long, Map<Integer, RowSet.Attribute>> attributes = new HashMap<>();
  private final boolean readsPageRanges;

  /** The tables must be locked. */
  TableFacts(PgSession session, List<TableFamily> families, ServerEncoding encoding)
      throws SQLException {
    readsPageRanges = session.version() >= FIRST_WITH_PAGE_RANGES;
    String roots = oids(families.stream().map(TableFamily::root));
    sizes.putAll(
        byTable(
            session,
            SIZES.formatted(oids(families.stream().flatMap(TableFamily::members))),
            row -> new Size(row.getLong(2), row.getLong(3))));
    keys.putAll(
        byTable(
            session,
            KEYS.formatted(roots),
            row -> List.of((Integer[]) row.getArray(2).getArray())));
    record Entry(long table, int number, RowSet.Attribute attribute) {}
    for (Entry entry :
        session.query(
            ATTRIBUTES.formatted(encoding.bytesOf("col_description(attrelid, attnum)"), roots),
            row ->
                new Entry(
                    row.getLong(1),
                    row.getInt(2),
                    new RowSet.Attribute(
                        row.getBoolean(3), SourceRelation.comment(row.getBytes(4), encoding))))) {
      attributes
          .computeIfAbsent(entry.table(), table -> new HashMap<>())
          .put(entry.number(), entry.attribute());
    }
  }

  private static <T> Map<Long, T> byTable(PgSession session, String sql, RowReader<T> reader)
      throws SQLException {
    Map<Long, T> values = new HashMap<>();
    session
        .query(sql, row -> Map.entry(row.getLong(1), reader.read(row)))
        .forEach(entry -> values.put(entry.getKey(), entry.getValue()));
    return values;
  }

  private static String oids(Stream<SourceRelation> tables) {
    return tables.map(table -> Long.toString(table.oid())).collect(joining(",", "'{", "}'::oid[]"));
  }

  RowSet.Table of(TableFamily family) {
    long oid = family.root().oid();
    List<Size> members =
        family.members().map(member -> requireNonNull(sizes.get(member.oid()))).toList();
    return new RowSet.Table(
        oid,
        family.root().comment(),
        attributes.getOrDefault(oid, Map.of()),
        family.keepsKey() ? keys.getOrDefault(oid, List.of()) : List.of(),
        readsPageRanges && family.isPaged()
            ? members.stream().map(Size::pages).toList()
            : List.of(),
        members.stream().mapToLong(Size::bytes).sum());
  }
}
