package dev.waybill.benchmarks;

import io.trino.tpch.LineItem;
import java.util.Arrays;

/** The count of lineitem rows and sums over a key, a decimal, a date and a text. */
record Checksum(long rows, long keys, long cents, long days, long characters) {
  static final Checksum EMPTY = new Checksum(0, 0, 0, 0, 0);

  /** The same for table {@code lineitem}, in SQL that DuckDB and PostgreSQL both read. */
  static final String QUERY =
      """
      SELECT concat_ws(' ', count(*), sum(l_orderkey),
        sum(CAST(round(l_extendedprice * 100) AS BIGINT)),
        sum(l_shipdate - DATE '1970-01-01'), sum(length(l_comment)))
      FROM lineitem
      """;

  static Checksum parse(String text) {
    long[] sums = Arrays.stream(text.strip().split(" ")).mapToLong(Long::parseLong).toArray();
    return new Checksum(sums[0], sums[1], sums[2], sums[3], sums[4]);
  }

  Checksum plus(LineItem item) {
    return new Checksum(
        rows + 1,
        keys + item.getOrderKey(),
        cents + item.getExtendedPriceInCents(),
        days + item.getShipDate(),
        characters + item.getComment().length());
  }

  /** Throws unless {@link #QUERY} gave this checksum. */
  void require(String found) {
    if (!text().equals(found)) {
      throw new IllegalStateException(
          "the table has the count and sums %s, and the input has %s".formatted(found, text()));
    }
  }

  String text() {
    return rows + " " + keys + " " + cents + " " + days + " " + characters;
  }
}
