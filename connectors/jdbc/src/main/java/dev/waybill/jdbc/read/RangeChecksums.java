package dev.waybill.jdbc.read;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.run.DigestText;
import dev.waybill.api.source.Changes;
import dev.waybill.api.source.SourceTable;
import dev.waybill.jdbc.session.JdbcSession;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a table that have changed, by a checksum that the server takes of each range
 * of its key. The mark is the table's columns, the width of a range, and each range's checksum.
 */
record RangeChecksums(
    SourceDialect dialect, JdbcSession session, JdbcRelation relation, @Nullable String where) {
  private static final String METHOD = "checksums of key ranges";
  private static final int RANGES = 512;

  /** As a table grows, its ranges are made wider once there are this many. */
  private static final int MOST_RANGES = 4 * RANGES;

  private record Range(BigInteger number, long rows, String checksum) {
    String text() {
      return number + ":" + rows + ":" + checksum;
    }
  }

  /** Null unless the database has checksums, and the key starts with a whole number. */
  @Nullable Changes changesSince(
      @Nullable String earlier,
      List<ResultColumn> columns,
      Function<JdbcRelation, SourceTable> table)
      throws SQLException {
    String checksum = dialect.checksum(columns);
    String first = relation.primaryKey().get(0);
    if (checksum == null
        || columns.stream()
            .noneMatch(
                column ->
                    column.name().equals(first)
                        && LowerBounds.INTEGERS.contains(column.jdbcType()))) {
      return null;
    }
    String key = dialect.database().quote(first);
    String definition =
        DigestText.digest(
            columns.stream()
                .map(column -> column.name() + " " + column.typeName() + column.scale())
                .collect(joining("\0")));
    List<String> before = earlier == null ? List.of() : List.of(earlier.split(" ", -1));
    BigInteger span = span(key);
    boolean comparable =
        !before.isEmpty()
            && before.get(0).equals(definition)
            && span.divide(new BigInteger(before.get(1))).compareTo(BigInteger.valueOf(MOST_RANGES))
                < 0;
    BigInteger width =
        comparable
            ? new BigInteger(before.get(1))
            : span.divide(BigInteger.valueOf(RANGES)).add(BigInteger.valueOf(16));
    List<Range> ranges =
        session.query(
            select(
                    "FLOOR(CAST(%s AS DECIMAL(50,25)) / %s), count(*), %s"
                        .formatted(key, width, checksum))
                + " GROUP BY 1 ORDER BY 1",
            row ->
                new Range(
                    row.getBigDecimal(1).toBigInteger(),
                    row.getLong(2),
                    Long.toString(row.getLong(3), Character.MAX_RADIX)));
    String mark =
        Stream.concat(Stream.of(definition, width.toString()), ranges.stream().map(Range::text))
            .collect(joining(" "));
    if (!comparable) {
      return Changes.unknown(mark, METHOD);
    }
    Set<String> known = Set.copyOf(before);
    List<Range> changed = ranges.stream().filter(range -> !known.contains(range.text())).toList();
    String condition =
        changed.stream()
            .map(range -> range.number().multiply(width))
            .map(
                start -> " OR %1$s >= %2$s AND %1$s < %3$s".formatted(key, start, start.add(width)))
            .collect(joining("", "1 = 0", ""));
    return new Changes(
        mark, table.apply(relation.where(condition)), rows(changed), rows(ranges), METHOD);
  }

  private BigInteger span(String key) throws SQLException {
    return session
        .query(
            select("coalesce(max(%1$s), 0), coalesce(min(%1$s), 0)".formatted(key)),
            row -> row.getBigDecimal(1).subtract(row.getBigDecimal(2)).toBigInteger())
        .get(0);
  }

  private String select(String list) {
    return relation.select(list, Stream.ofNullable(where).toList());
  }

  private static long rows(List<Range> ranges) {
    return ranges.stream().mapToLong(Range::rows).sum();
  }
}
