package dev.waybill.jdbc.binlog;

import org.jspecify.annotations.Nullable;

/**
 * Where a table stands in the log.
 *
 * @param identity which server began that file, and when, as any may have one of its name
 * @param definition a digest of the table's
 */
record BinlogPosition(Coordinates at, String identity, String definition) {
  private static final String FORMAT = "binlog1 ";

  /** Null for a position in another kind of log. */
  static @Nullable BinlogPosition parse(String text) {
    if (!text.startsWith(FORMAT)) {
      return null;
    }
    String[] parts = text.substring(FORMAT.length()).split(" ", 4);
    return new BinlogPosition(
        new Coordinates(parts[3], Long.parseLong(parts[2])), parts[0], parts[1]);
  }

  String text() {
    return FORMAT + String.join(" ", identity, definition, Long.toString(at.offset()), at.file());
  }
}
