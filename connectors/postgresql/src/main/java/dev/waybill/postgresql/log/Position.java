package dev.waybill.postgresql.log;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table stands in the log.
 *
 * @param name of the slot and the publication
 * @param server the cluster's identifier and the database's
 * @param started when that server was started
 * @param lsn no transaction that the table lacks commits before it
 * @param seen the transactions that the table has
 */
record Position(
    String name, String server, String started, long lsn, Visibility seen, Coverage coverage) {
  /**
   * How far the log tells of a table.
   *
   * @param definition a digest of its columns and partitions
   * @param membership a digest of its entries in the publication; empty if it has none
   * @param horizon transactions before this one may have written to the table before it was
   *     published; 0 once all of those have ended
   */
  record Coverage(String definition, String membership, long horizon) {}

  private static final String FORMAT = "postgresql1 ";

  /** Null for a position in another kind of log. */
  static @Nullable Position parse(String text) {
    if (!text.startsWith(FORMAT)) {
      return null;
    }
    String[] parts = text.substring(FORMAT.length()).split(" ", -1);
    return new Position(
        parts[0],
        parts[1],
        parts[2],
        Long.parseLong(parts[3]),
        Visibility.parse(parts[4]),
        new Coverage(parts[5], parts[6], Long.parseLong(parts[7])));
  }

  String text() {
    return Stream.of(
            name,
            server,
            started,
            lsn,
            seen.text(),
            coverage.definition(),
            coverage.membership(),
            coverage.horizon())
        .map(String::valueOf)
        .collect(joining(" ", FORMAT, ""));
  }
}
