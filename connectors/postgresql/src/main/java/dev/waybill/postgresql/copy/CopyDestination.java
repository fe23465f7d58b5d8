package dev.waybill.postgresql.copy;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.encode.RowFormat;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A table that one stage copies into, and the count of what arrived. Thread-safe. */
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
  private final @Nullable String mirror;
  private final AtomicLong stored = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private final AtomicLong unclaimed = new AtomicLong();

  /**
   * Describes a destination.
   *
   * @param shown the table that the user knows, which may be another
   * @param mirror a second table, which gets a copy of each row that the first takes
   */
  public CopyDestination(
      String schema,
      String name,
      TableName shown,
      RowFormat format,
      Triggers triggers,
      @Nullable String mirror) {
    this.sql = Sql.name(schema, name);
    this.relationName = name;
    this.shown = shown;
    this.format = format;
    this.triggers = triggers;
    this.mirror = mirror;
  }

  public static String cannotLoad(TableName table) {
    return "cannot load table " + Texts.quote(table.toString());
  }

  public String action() {
    return cannotLoad(shown);
  }

  public String sql() {
    return sql;
  }

  public String relationName() {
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

  @Nullable String mirror() {
    return mirror;
  }

  /** Counts a statement that succeeded, with the server's count of its rows. */
  void count(long sent, long counted, WriteAccount account) {
    stored.addAndGet(counted);
    unclaimed.addAndGet(sent);
    if (triggers != Triggers.NONE && counted < sent) {
      drop(sent - counted, account);
      stored.addAndGet(sent - counted);
    }
  }

  /** Counts what other connections have stored. */
  public void countStored(PgSession session) throws SQLException {
    stored.set(session.query("SELECT count(*) FROM " + sql, row -> row.getLong(1)).get(0));
  }

  /** Takes back rows that were counted, and that the table's own logic then discarded. */
  public void drop(long rows, WriteAccount account) {
    dropped.addAndGet(rows);
    stored.addAndGet(-rows);
    unclaimed.addAndGet(-rows);
    account.skip("trigger-dropped row", rows);
    account.notice(
        "a trigger or rule of table %s dropped rows or sent them elsewhere; they count as skipped"
            .formatted(Texts.quote(shown.toString())));
  }

  /** The rows in the table, by the server's count. */
  public long stored() {
    return stored.get();
  }

  public long dropped() {
    return dropped.get();
  }

  /** The rows sent and not dropped since the last call, for a receipt. */
  public long claim() {
    return unclaimed.getAndSet(0);
  }
}
