package dev.waybill.jdbc.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.TableName;
import java.util.HexFormat;
import java.util.UUID;

/** The names of what Waybill itself keeps in a database. */
public final class OwnNames {
  static final TableName LOADS = new TableName(null, "_waybill_loads");
  static final TableName STATES = new TableName(null, "_waybill_states");
  static final TableName LOCKS = new TableName(null, "_waybill_locks");

  /** Starts the names of the tables of {@code --resume}. */
  public static final String KEPT = "_waybill_kept_";

  /** The further column of a merge's stage. */
  static final String MARK = "_waybill_mark";

  private OwnNames() {}

  /** The name of the lock on something that a text describes. */
  static String lock(String subject) {
    return "waybill_" + uuid(subject);
  }

  /** The table of the rows that {@code --resume} keeps for a table. */
  static TableName keptRows(TargetDialect dialect, TableName table) {
    return new TableName(dialect.spell(table).schema(), KEPT + hash(dialect.identity(table)));
  }

  /** The table of the notes on those rows. */
  static TableName keptNotes(TargetDialect dialect, TableName table) {
    TableName rows = keptRows(dialect, table);
    return new TableName(rows.schema(), rows.name() + "_notes");
  }

  /** An index's name must be free in its whole schema, also after its table has been renamed. */
  static String index(String loadId, TableName table) {
    return "waybill_key_" + hash(loadId + table);
  }

  private static String hash(String text) {
    return HexFormat.of().toHexDigits(uuid(text).getMostSignificantBits());
  }

  private static UUID uuid(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }
}
