package dev.waybill.postgresql.log;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Texts;
import dev.waybill.api.net.WaitNotice;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.copy.CopyOutStatement;
import dev.waybill.postgresql.decode.CopyRows;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Replication slots, through the functions that SQL has for them. Those decode several times as
 * fast as the streaming protocol, need no entry in {@code pg_hba.conf}, and work behind a pooler.
 */
record Slots(PgSession session, Cancellation cancellation) {
  /** A killed run's server process may hold its slot for a moment longer. */
  private static final RetryPolicy IN_USE = RetryPolicy.remoteLock(Duration.ofSeconds(20));

  private static final RetryPolicy FLUSH = RetryPolicy.lock(Duration.ofMinutes(1));
  private static final int ATTEMPTS_BEFORE_NUDGE = 3;

  /**
   * A slot.
   *
   * @param confirmed it gives no transaction that commits before this
   * @param isLost whether the server has removed log that it needs
   */
  record Slot(long confirmed, boolean isLost, long heldBytes) {}

  /** A position in the server's notation. */
  static String spell(long lsn) {
    return String.format(Locale.ROOT, "%X/%X", lsn >>> Integer.SIZE, (int) lsn);
  }

  @Nullable Slot find(String name) throws SQLException {
    return session
        .query(
            "SELECT confirmed_flush_lsn - '0/0', restart_lsn IS NULL OR wal_status = 'lost', greatest(0, pg_current_wal_lsn() - restart_lsn) FROM pg_replication_slots WHERE slot_name = %s AND database = current_database()"
                .formatted(Sql.literal(name)),
            row -> new Slot(row.getLong(1), row.getBoolean(2), row.getLong(3)))
        .stream()
        .findFirst()
        .orElse(null);
  }

  /** Whether another database of the cluster has a slot of this name. */
  boolean isTakenElsewhere(String name) throws SQLException {
    return session.isTrue(
        "EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = %s AND database IS DISTINCT FROM current_database())"
            .formatted(Sql.literal(name)));
  }

  /** Making a slot would wait for these too, but in silence, and even after its client has gone. */
  void awaitEnded(long horizon, WaitNotice notice) throws SQLException {
    Attempts attempts = RetryPolicy.remoteLock(Duration.ofDays(365)).begin(cancellation);
    while (session.isTrue("txid_snapshot_xmin(txid_current_snapshot()) < " + horizon)) {
      List<String> oldest =
          session.texts(
              """
              SELECT who FROM (SELECT 'the transaction of process ' || pid, backend_xid FROM pg_stat_activity
                UNION ALL SELECT 'the prepared transaction ' || quote_literal(gid), transaction FROM pg_prepared_xacts) AS open (who, id)
              WHERE id IS NOT NULL ORDER BY age(id) DESC LIMIT 1""");
      // The server keeps its list of processes until the transaction ends.
      session.commitAndChain();
      attempts.again(
          notice,
          "a first run cannot begin until %s has ended"
              .formatted(
                  oldest.isEmpty() ? "an open transaction" : Texts.printable(oldest.get(0))));
    }
  }

  void create(String name, boolean isTemporary) throws SQLException {
    session.execute(
        "SELECT pg_create_logical_replication_slot(%s, 'pgoutput', %s)"
            .formatted(Sql.literal(name), isTemporary));
  }

  void copy(String name, String copy, boolean isTemporary) throws SQLException {
    session.execute(
        "SELECT pg_copy_logical_replication_slot(%s, %s, %s)"
            .formatted(Sql.literal(name), Sql.literal(copy), isTemporary));
  }

  /** Returns whether there was such a slot. */
  boolean drop(String name) throws SQLException {
    awaitFree(name);
    return !session
        .texts(
            "SELECT pg_drop_replication_slot(slot_name)::text FROM pg_replication_slots WHERE slot_name = %s AND database = current_database()"
                .formatted(Sql.literal(name)))
        .isEmpty();
  }

  void advance(String name, long lsn) throws SQLException {
    awaitFree(name);
    session.execute(
        "SELECT pg_replication_slot_advance(%s, '%s')".formatted(Sql.literal(name), spell(lsn)));
  }

  /**
   * Starts on the messages of {@code pgoutput} up to a position, and leaves the slot where it is.
   */
  CopyOutStatement peek(String name, String publication, long end) throws SQLException {
    awaitFree(name);
    return new CopyOutStatement(
        session,
        "SELECT data FROM pg_logical_slot_peek_binary_changes(%s, '%s', NULL, 'proto_version', '1', 'publication_names', %s, 'binary', 'true')"
            .formatted(Sql.literal(name), spell(end), Sql.literal(publication)),
        CopyFormat.BINARY);
  }

  static void forEach(CopyOutStatement messages, Consumer<ByteBuffer> reader) throws SQLException {
    for (CopyRows some = messages.next(); some != null; some = messages.next()) {
      ByteBuffer bytes = ByteBuffer.wrap(some.bytes());
      for (int row = 0; row < some.count(); row++) {
        reader.accept(bytes.position(some.start(row) + Short.BYTES + Integer.BYTES));
      }
    }
  }

  /** If the wait is in vain, the next statement fails and says so. */
  private void awaitFree(String name) throws SQLException {
    String isInUse =
        "EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = %s AND active_pid <> pg_backend_pid())"
            .formatted(Sql.literal(name));
    Attempts attempts = IN_USE.begin(cancellation);
    while (session.isTrue(isInUse) && attempts.again()) {}
  }

  /**
   * The present end of the log, once it is on disk. Only that can be decoded, and a commit need not
   * wait for it.
   */
  long flushedEnd() throws SQLException {
    long end =
        session.query("SELECT pg_current_wal_insert_lsn() - '0/0'", row -> row.getLong(1)).get(0);
    Attempts attempts = FLUSH.begin(cancellation);
    while (!session.isTrue("pg_current_wal_flush_lsn() >= '%s'".formatted(spell(end)))) {
      if (attempts.count() == ATTEMPTS_BEFORE_NUDGE) {
        // An open transaction's records stay in memory until some commit follows them.
        nextTransaction();
      }
      if (!attempts.again()) {
        throw new SQLException("the server does not write its log to disk", "58000");
      }
    }
    return end;
  }

  /** Commits an empty transaction, and returns its id. All that were open have lower ones. */
  long nextTransaction() throws SQLException {
    long id = session.query("SELECT txid_current()", row -> row.getLong(1)).get(0);
    session.commitAndChain();
    return id;
  }
}
