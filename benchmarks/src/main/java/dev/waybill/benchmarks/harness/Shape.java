package dev.waybill.benchmarks.harness;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A kind of table. Each is loaded under the name {@code lineitem}. Those of the grid all have the
 * columns {@code id}, {@code store}, {@code amount}, {@code created} and {@code note}.
 */
public enum Shape {
  LINEITEM(
      "lineitem",
      Inputs.CREATE_TABLE,
      List.of("l_orderkey", "l_extendedprice", "l_shipdate", "l_comment")),

  /** Integers, timestamps, doubles, decimals, a UUID and short texts, with NULLs. */
  MIXED(
      "mixed",
      """
      id bigint, session uuid, created timestamp, store integer, account bigint,
      amount numeric(12,2), fee numeric(9,3), weight double precision, distance double precision,
      due date, closed timestamp, items integer, note text"""),

  /** Mostly text, with accents, quotes and line breaks; timestamps with offsets; many NULLs. */
  TEXT(
      "text-heavy",
      """
      id bigint, created timestamp, seen timestamptz, amount numeric(12,2), store integer,
      author text, url text, subject text, note text"""),

  /** Integers, decimals, dates and short texts in turn. */
  WIDE(
      "500 columns",
      inTurn("c%s bigint", "c%s numeric(12,2)", "c%s date", "c%s text")
          .collect(
              joining(
                  ", ",
                  "id bigint, store integer, created date, ",
                  ", amount numeric(12,2), note text")));

  public static final List<Shape> GRID = List.of(MIXED, TEXT, WIDE);

  private static final int WIDE_COLUMNS = 500;
  private static final int SHARED_COLUMNS = 5;

  private static final String MIXED_ROWS =
      """
      SELECT i, md5('session' || i), TIMESTAMP '2021-06-01' + to_milliseconds(i * 9973), hash(i, 1) % 260,
        CASE WHEN hash(i, 2) % 20 > 0 THEN hash(i, 3) % 90000000000 END,
        CAST(hash(i, 4) % 2000000 AS BIGINT) * 0.01 - 500,
        CASE WHEN hash(i, 5) % 3 = 0 THEN hash(i, 6) % 90000 * 0.001 END,
        round(ln(1 + hash(i, 7) % 1000000), 9),
        CASE WHEN hash(i, 8) % 4 > 0 THEN hash(i, 9) % 100000 / 8 END,
        DATE '2022-01-01' + CAST(hash(i, 10) % 900 AS INTEGER),
        CASE WHEN hash(i, 11) % 3 = 0 THEN TIMESTAMP '2022-01-01' + to_seconds(CAST(hash(i, 12) % 70000000 AS BIGINT)) END,
        CASE WHEN hash(i, 13) % 8 > 0 THEN hash(i, 14) % 40 END,
        CASE WHEN hash(i, 15) % 6 > 0
          THEN ['gift', 'rush, call', 'at door', 'repeat'][1 + CAST(hash(i, 16) % 4 AS INTEGER)] || ' ' || hash(i, 17) % 99 END
      FROM rows
      """;

  private static final String TEXT_ROWS =
      """
      SELECT i, TIMESTAMP '2020-01-01' + to_microseconds(i * 61000003),
        CASE WHEN hash(i, 1) % 3 > 0
          THEN TIMESTAMPTZ '2024-01-01 00:00:00Z' + to_milliseconds(i * 7001) END,
        CASE WHEN hash(i, 2) % 2 > 0 THEN hash(i, 3) % 1000000 * 0.01 END,
        hash(i, 4) % 260,
        words[1 + CAST(hash(i, 6) % 24 AS INTEGER)] || '_' || hash(i, 7) % 50000,
        CASE WHEN hash(i, 8) % 4 > 0 THEN 'https://example.com/posts/' || md5(CAST(i AS VARCHAR)) END,
        array_to_string([words[1 + CAST(hash(i, -n) % 20 AS INTEGER)] FOR n IN range(6)], ' '),
        CASE WHEN hash(i, 9) % 10 > 0 THEN array_to_string([words[1 + CAST(hash(n, i) % 24 AS INTEGER)]
          FOR n IN range(5 + CAST(hash(i, 10) % 70 AS INTEGER))], ' ') END
      FROM rows, (SELECT ['the', 'order', 'arrived', 'late', 'and', 'nobody', 'answered', 'my',
        'message', 'about', 'a', 'refund', 'for', 'shipping', 'thanks', 'again', 'invoice', 'with',
        'please', 'check', 'café', '東京', '"soon",', 'regards' || chr(10)] AS words)
      """;

  public final String label;
  public final String createTable;

  /** The key, the decimal, the date or timestamp, and the text that a {@link Checksum} sums. */
  @SuppressWarnings("ImmutableEnumChecker") // It is made by List.of.
  public final List<String> summed;

  Shape(String label, String columns) {
    this(
        label,
        "CREATE TABLE lineitem (" + columns + ")",
        List.of("id", "amount", "created", "note"));
  }

  Shape(String label, String createTable, List<String> summed) {
    this.label = label;
    this.createTable = createTable;
    this.summed = summed;
  }

  /** Gives the five numbers of a {@link Checksum}, in DuckDB or PostgreSQL. */
  public String checksumQuery() {
    return checksumQuery(Checksum.Dialect.STANDARD);
  }

  public String checksumQuery(Checksum.Dialect dialect) {
    return dialect.query(summed);
  }

  /** The same over other rows than the table's. */
  public String checksumQueryOver(String rows) {
    return "WITH lineitem AS (" + rows + ") " + checksumQuery();
  }

  /** DuckDB's query for the rows, which at scale 1 are about 400 MB as CSV. */
  String rows(double scale) {
    return switch (this) {
      case LINEITEM -> throw new IllegalStateException("TPC-H's own generator makes lineitem");
      case MIXED -> numbered(3_000_000 * scale) + MIXED_ROWS;
      case TEXT -> numbered(1_000_000 * scale) + TEXT_ROWS;
      case WIDE ->
          numbered(100_000 * scale)
              + inTurn(
                      "hash(i, %s) %% 1000000",
                      "hash(i, %s) %% 100000 * 0.01",
                      "DATE '2015-01-01' + CAST(hash(i, %s) %% 4000 AS INTEGER)",
                      "'code ' || hash(i, %s) %% 100")
                  .collect(
                      joining(
                          ", ",
                          "SELECT i, hash(i) % 260, DATE '2020-01-01' + CAST(i // 100 AS INTEGER), ",
                          ", hash(-i) % 100000 * 0.01, 'row ' || i FROM rows"));
    };
  }

  private static String numbered(double count) {
    return "WITH rows(i) AS (FROM range(" + Math.max(1, Math.round(count)) + ")) ";
  }

  private static Stream<String> inTurn(String... columns) {
    return IntStream.range(0, WIDE_COLUMNS - SHARED_COLUMNS)
        .mapToObj(i -> columns[i % columns.length].formatted(i));
  }
}
