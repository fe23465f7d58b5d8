package dev.waybill.benchmarks.harness;

import io.trino.tpch.LineItem;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The count of rows and sums over a key, a decimal, a date and a text. */
public record Checksum(long rows, long keys, long cents, long days, long characters) {
  static final Checksum EMPTY = new Checksum(0, 0, 0, 0, 0);

  /** How a database gives the checksum of its table {@code lineitem}. */
  public enum Dialect {
    /** DuckDB and PostgreSQL. */
    STANDARD("BIGINT", "CAST(%s AS date) - DATE '1970-01-01'", "length"),
    MARIADB("SIGNED", "datediff(%s, '1970-01-01')", "char_length"),
    SQLITE("INTEGER", "unixepoch(date(%s)) / 86400", "length");

    private final String integer;
    private final String days;
    private final String length;

    Dialect(String integer, String days, String length) {
      this.integer = integer;
      this.days = days;
      this.length = length;
    }

    /** Its one row has the five numbers. */
    String query(List<String> summed) {
      return Stream.of(
              "1",
              summed.get(0),
              "CAST(round(%s * 100) AS %s)".formatted(summed.get(1), integer),
              days.formatted(summed.get(2)),
              length + "(" + summed.get(3) + ")")
          .map(value -> "coalesce(sum(" + value + "), 0)")
          .collect(Collectors.joining(", ", "SELECT ", " FROM lineitem"));
    }
  }

  public static Checksum parse(String text) {
    long[] sums =
        Arrays.stream(text.strip().split("[ ,|\\t]")).mapToLong(Long::parseLong).toArray();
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

  /** That of several copies of the rows. */
  public Checksum times(int copies) {
    return new Checksum(
        rows * copies, keys * copies, cents * copies, days * copies, characters * copies);
  }

  /** Throws unless a {@link Dialect}'s query gave this checksum. */
  public void require(String found) {
    if (!equals(parse(found))) {
      throw new IllegalStateException(
          "the table has the count and sums %s, and the input has %s".formatted(found, text()));
    }
  }

  String text() {
    return rows + " " + keys + " " + cents + " " + days + " " + characters;
  }
}
