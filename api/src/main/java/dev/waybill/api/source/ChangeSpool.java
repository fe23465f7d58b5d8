package dev.waybill.api.source;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;

/**
 * Holds one table's logged changes, however many, and gives back the last for each key.
 *
 * <p>A key is its values as DuckDB casts them from text.
 */
public interface ChangeSpool {
  /** What a change leaves of a row. */
  enum Kind {
    /** The row, with all its values. */
    ROW,
    /** A row whose values must be read from the table. */
    UNREAD,
    /** Nothing. */
    GONE,
    /** Perhaps a row, which must be looked for in the table. */
    UNKNOWN
  }

  /** One change. */
  interface Change {
    Kind kind();

    List<String> key();

    /** For {@link Kind#ROW}, the bytes that the connector gave. */
    ByteBuffer row();
  }

  /** Bytes, as a value of a key. */
  static String spell(byte[] bytes) {
    return HexFormat.of().withPrefix("\\x").formatHex(bytes);
  }

  /** The hexadecimal digits of what {@link #spell} gave. */
  static String hexOf(String spelled) {
    return spelled.replace("\\x", "");
  }

  /** Adds changes in the order in which they were made, from one thread. */
  void add(Kind kind, List<String> key, ByteBuffer row);

  default void add(Kind kind, List<String> key) {
    add(kind, key, ByteBuffer.allocate(0));
  }

  boolean isEmpty();

  /** Ends the adding. There is at least one split, and each has few enough keys for one query. */
  List<Split> splits();

  /** How many keys surely have a row in the end. */
  long rowsLeft();

  /** Those of a split's changes that no later one supersedes. Thread-safe. */
  List<Change> latest(Split split);
}
