package dev.waybill.postgresql.source;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Split;
import dev.waybill.postgresql.catalog.TypeCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType.Family;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.postgresql.core.Field;

/** Cuts rows into splits, each of them a condition. */
final class SplitConditions {
  private static final long LEAST_BYTES = 4 << 20;
  private static final int RECORD_OID = 2249;

  /** Several for each reader, so that they all end at about the same time. */
  static final int SPLITS_PER_JOB = 8;

  /** A step of a plan that may combine rows, which it cannot do across splits. */
  private static final Pattern COMBINING_STEP =
      Pattern.compile(
          "\"Node Type\": \"(?!(?:[\\w ]+ Scan|Append|Result|ProjectSet|Gather|Bitmap\\w+)\")");

  /**
   * What may come out otherwise on another connection: a volatile function, for which the planner
   * keeps the WITH query apart; a step that depends on the rows' order or on chance; a foreign
   * table; and the clock.
   */
  private static final Pattern UNREPEATABLE =
      Pattern.compile(
          "\"CTE Name\": \"waybill_rows\""
              + "|\"Node Type\": \"(?:Limit|Unique|WindowAgg|Sample Scan|Foreign Scan)\""
              + "|\"Output\": .*(?:\\bnow\\(|_timestamp\\(\\)|CURRENT_(?:DATE|TIME)|LOCALTIME)");

  private static final Pattern SUBQUERY = Pattern.compile("(?i)\\b(?:select|table)\\b");

  private SplitConditions() {}

  static boolean hasSubquery(ReadRequest request) {
    return SUBQUERY.matcher(request.select() + " " + request.where()).find();
  }

  static List<Split> whole(RowSet rows) {
    return weighted(rows, List.of("true"));
  }

  /** By ranges of pages. A range covers those pages of every partition, and the last has no end. */
  static List<Split> byPage(PgSession session, RowSet rows, ReadRequest request, int most)
      throws SQLException {
    RowSet.Table table = rows.table();
    if (table == null
        || table.pages().isEmpty()
        || table.bytes() < 2 * LEAST_BYTES
        || combinesRows(session, rows, request)
        || (hasSubquery(request) && !isRepeatable(session, rows, request, "0"))) {
      return whole(rows);
    }
    long count = Math.min(most, table.bytes() / LEAST_BYTES);
    long total = pagesBefore(Long.MAX_VALUE, table.pages());
    List<String> bounds = new ArrayList<>();
    for (int i = 1; i < count; i++) {
      bounds.add("(" + firstPageAfter(total * i / count, table.pages()) + ",0)");
    }
    return weighted(rows, ranges("ctid", bounds, ""));
  }

  private static long pagesBefore(long page, List<Long> sizes) {
    return sizes.stream().mapToLong(size -> Math.min(size, page)).sum();
  }

  private static long firstPageAfter(long pages, List<Long> sizes) {
    long low = 0;
    long high = pages;
    while (low < high) {
      long middle = (low + high) / 2;
      if (pagesBefore(middle, sizes) < pages) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** By ranges of the user's expression. */
  static List<Split> byKey(
      PgSession session,
      RowSet rows,
      ReadRequest request,
      String expression,
      TypeCatalog types,
      int jobs,
      Consumer<String> notice)
      throws SQLException {
    String key = "(" + expression + "\n)";
    String keys = "(" + rows.query(key, request.where()) + ") AS keys (key)";
    Field field = session.describe("SELECT key FROM " + keys + " LIMIT 0").get(0);
    Family family = types.resolve(session, field.getOID(), field.getMod()).family();
    // A row of values is NULL in one sense and has a place in the order in another.
    if (family == Family.COMPOSITE || field.getOID() == RECORD_OID) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--split-by %s gives several values; name one column or expression"
              .formatted(Texts.quote(expression)));
    }
    if (combinesRows(session, rows, request)) {
      return whole(rows);
    }
    if (!isRepeatable(session, rows, request, key)) {
      notice.accept(
          "one connection read the rows in spite of --split-by, as they may differ each time that they are asked for");
      return whole(rows);
    }
    List<String> bounds =
        EnumSet.of(Family.SMALLINT, Family.INTEGER, Family.BIGINT).contains(family)
            ? evenSteps(session, keys, jobs)
            : quantiles(session, keys, jobs);
    return weighted(rows, ranges(key, bounds, " OR " + key + " IS NULL"));
  }

  /** An index finds the two ends without reading the rows. */
  private static List<String> evenSteps(PgSession session, String keys, int count)
      throws SQLException {
    List<String> ends = session.texts("SELECT unnest(ARRAY[min(key), max(key)]) FROM " + keys);
    if (ends.isEmpty()) {
      return List.of();
    }
    BigInteger least = new BigInteger(ends.get(0));
    BigInteger span = new BigInteger(ends.get(1)).subtract(least);
    return IntStream.range(1, count)
        .mapToObj(i -> span.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(count)))
        .map(step -> least.add(step).toString())
        .toList();
  }

  private static List<String> quantiles(PgSession session, String keys, int count)
      throws SQLException {
    String fractions =
        IntStream.range(1, count).mapToObj(i -> i + ".0 / " + count).collect(joining(", "));
    return session.texts(
        "SELECT unnest(percentile_disc(ARRAY[%s]::float8[]) WITHIN GROUP (ORDER BY key)) FROM %s"
            .formatted(fractions, keys));
  }

  /** Conditions that meet at the bounds, which are in order. The first also takes {@code rest}. */
  private static List<String> ranges(String key, List<String> bounds, String rest) {
    List<String> ranges = new ArrayList<>();
    String from = "";
    for (String bound : bounds.stream().distinct().map(Sql::literal).toList()) {
      String below = key + " < " + bound;
      ranges.add(from.isEmpty() ? below + rest : from + " AND " + below);
      from = key + " >= " + bound;
    }
    ranges.add(from.isEmpty() ? "true" : from);
    return ranges;
  }

  /** Whether the select list may aggregate, number or deduplicate rows. */
  static boolean combinesRows(PgSession session, RowSet rows, ReadRequest request)
      throws SQLException {
    if (request.select() == null) {
      return false;
    }
    String plan = session.texts("EXPLAIN (FORMAT JSON) " + rows.query(request.select())).get(0);
    return COMBINING_STEP.matcher(plan).find();
  }

  /** Whether each reader, running the query for itself, is sure to get the same rows and keys. */
  private static boolean isRepeatable(
      PgSession session, RowSet rows, ReadRequest request, String key) throws SQLException {
    String select = (request.select() == null ? "*" : request.select()) + "\n, " + key;
    String plan =
        session
            .texts(
                "EXPLAIN (VERBOSE, FORMAT JSON) WITH waybill_rows AS NOT MATERIALIZED (%s) TABLE waybill_rows"
                    .formatted(rows.query(select, request.where())))
            .get(0);
    return !UNREPEATABLE.matcher(plan).find();
  }

  private static List<Split> weighted(RowSet rows, List<String> conditions) {
    long weight = rows.table() == null ? 0 : rows.table().bytes() / conditions.size();
    return IntStream.range(0, conditions.size())
        .mapToObj(i -> new Split(i, conditions.get(i), weight))
        .toList();
  }
}
