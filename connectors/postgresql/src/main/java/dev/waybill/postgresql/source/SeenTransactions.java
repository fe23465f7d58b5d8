package dev.waybill.postgresql.source;

import static java.util.stream.Collectors.joining;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which transactions a snapshot saw, in a form that a later snapshot can test rows by. A row bears
 * the id of the transaction, or of the savepoint, that last wrote it.
 *
 * @param from the first id from which on all count as unseen
 * @param open the ids before that which were unseen
 */
record SeenTransactions(long from, List<Long> open) {
  /** More ids than this are not asked for their status one by one. */
  private static final long MOST_IDS = 200_000;

  private static final int MOST_OPEN = 500;

  /** A row's id has 32 bits, which order only half as many. */
  private static final long MOST_DISTANCE = Integer.MAX_VALUE - 10_000_000;

  /**
   * A snapshot lists only whole transactions, but a savepoint's id is in progress while its
   * transaction is. One that has ended since the snapshot may have had any later id.
   */
  static SeenTransactions of(PgSession session, boolean standby) throws SQLException {
    String[] parts = session.texts("SELECT txid_current_snapshot()::text").get(0).split(":", -1);
    long first = Long.parseLong(parts[0]);
    long end = Long.parseLong(parts[1]);
    // A standby's snapshot keeps its list to itself.
    if (first == end || standby || end - first > MOST_IDS) {
      return new SeenTransactions(first, List.of());
    }
    List<Long> listed = numbers(parts[2]);
    List<Long> open =
        inProgress(session, "generate_series(%s::bigint, %s)".formatted(first, end - 1));
    List<Long> still = inProgress(session, "unnest('{%s}'::bigint[])".formatted(parts[2]));
    long ended = listed.stream().filter(id -> !still.contains(id)).findFirst().orElse(end);
    long from = open.size() > MOST_OPEN ? Math.min(ended, open.get(MOST_OPEN)) : ended;
    return new SeenTransactions(from, open.stream().filter(id -> id < from).toList());
  }

  private static List<Long> inProgress(PgSession session, String ids) throws SQLException {
    return session.query(
        "SELECT id FROM %s AS id WHERE txid_status(id) = 'in progress' ORDER BY 1".formatted(ids),
        row -> row.getLong(1));
  }

  private static List<Long> numbers(String text) {
    return text.isEmpty() ? List.of() : Stream.of(text.split(",", -1)).map(Long::valueOf).toList();
  }

  /** Reads what {@link #text} wrote. */
  static SeenTransactions parse(String text) {
    List<Long> ids = numbers(text);
    return new SeenTransactions(ids.get(0), ids.subList(1, ids.size()));
  }

  String text() {
    return Stream.concat(Stream.of(from), open.stream()).map(String::valueOf).collect(joining(","));
  }

  /**
   * A condition that holds for each row which this snapshot did not see as it is.
   *
   * @return null if the present snapshot cannot follow this one, as after a restore
   */
  @Nullable String unseen(PgSession session) throws SQLException {
    long now =
        Long.parseLong(session.texts("SELECT txid_snapshot_xmax(txid_current_snapshot())").get(0));
    if (now < from || now - from > MOST_DISTANCE) {
      return null;
    }
    String later = "age(xmin) <= (SELECT age(%s))".formatted(xid(from));
    return open.isEmpty()
        ? later
        : "(%s OR xmin = ANY (ARRAY[%s]))"
            .formatted(later, open.stream().map(SeenTransactions::xid).collect(joining(", ")));
  }

  /** The first three ids of each round are special, and have no age. */
  private static String xid(long id) {
    return "'%s'::xid".formatted(Math.max(3, id & 0xFFFFFFFFL));
  }
}
