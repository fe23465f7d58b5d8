package dev.waybill.postgresql.copy;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.encode.RowFormat;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A table that COPY writes to, and the count of what arrived. Thread-safe. */
public final class CopyDestination {
  /** What may stand between a row and its table. */
  public enum Triggers {
    NONE,
    /** They may drop rows. */
    QUIET,
    /** They also send messages, which the driver does not read until a COPY has ended. */
    TALKING
  }

  private final String sql;
  private final String relationName;
  private final TableName shown;
  private final RowFormat format;
  private final Triggers triggers;
  private final boolean frozen;
  private final @Nullable String mirror;
  private final @Nullable RowScreen screen;
  private final AtomicLong stored = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private final AtomicLong unreported = new AtomicLong();

  private CopyDestination(
      String schema,
      String name,
      TableName shown,
      RowFormat format,
      Triggers triggers,
      boolean frozen,
      @Nullable String mirror,
      @Nullable RowScreen screen) {
    this.sql = Sql.name(schema, name);
    this.relationName = name;
    this.shown = shown;
    this.format = format;
    this.triggers = triggers;
    this.frozen = frozen;
    this.mirror = mirror;
    this.screen = screen;
  }

  /**
   * A stage.
   *
   * @param shown the table that the user knows
   * @param screen what the rows pass through first, if anything
   */
  public static CopyDestination stage(
      String schema, String name, TableName shown, RowFormat format, @Nullable RowScreen screen) {
    return screen == null
        ? new CopyDestination(schema, name, shown, format, Triggers.NONE, false, null, null)
        : new CopyDestination(
            Sql.TEMPORARY, screen.name(), shown, format, Triggers.NONE, false, null, screen);
  }

  /**
   * The user's own table.
   *
   * @param frozen whether to write with FREEZE, into a table that this transaction has truncated
   * @param mirror a second table, which gets a copy of each row that the first takes
   */
  public static CopyDestination table(
      String schema,
      String name,
      TableName shown,
      RowFormat format,
      Triggers triggers,
      boolean frozen,
      @Nullable String mirror) {
    return new CopyDestination(schema, name, shown, format, triggers, frozen, mirror, null);
  }

  /** How a failure's message starts. */
  public static String cannotLoad(TableName table) {
    return "cannot load table " + Texts.quote(table.toString());
  }

  public String action() {
    return cannotLoad(shown);
  }

  String sql() {
    return sql;
  }

  String relationName() {
    return relationName;
  }

  public String shownName() {
    return Texts.printable(shown.name());
  }

  public RowFormat format() {
    return format;
  }

  Triggers triggers() {
    return triggers;
  }

  boolean isFrozen() {
    return frozen;
  }

  @Nullable String mirror() {
    return mirror;
  }

  @Nullable RowScreen screen() {
    return screen;
  }

  /** Counts a statement that succeeded, with the server's count of its rows. */
  void count(long sent, long counted, WriteAccount account) {
    long missing = triggers == Triggers.NONE ? 0 : Math.max(0, sent - counted);
    stored.addAndGet(counted);
    unreported.addAndGet(sent - missing);
    if (missing > 0) {
      dropped.addAndGet(missing);
      account.skip("trigger-dropped row", missing);
      account.notice(StageTable.droppedRows(shown));
    }
  }

  /** The rows in the table, by the server's count. */
  public long stored() {
    return stored.get();
  }

  /** The rows that the table's triggers have discarded or sent elsewhere. */
  public long dropped() {
    return dropped.get();
  }

  /** The rows that any writer has sent since the last call, less those that were dropped. */
  public long takeSent() {
    return unreported.getAndSet(0);
  }
}
