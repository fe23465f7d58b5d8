package dev.waybill.postgresql.log;

import static java.util.stream.Collectors.toSet;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which transactions a snapshot saw. That is not quite the order of their commits in the log: one
 * may be logged, and stay unseen while it waits for a standby.
 *
 * @param first all before it had ended
 * @param end none from it on had
 */
record Visibility(String text, long first, long end, Set<Long> open) {
  static Visibility of(PgSession session) throws SQLException {
    return parse(session.texts("SELECT txid_current_snapshot()::text").get(0));
  }

  static Visibility parse(String text) {
    String[] parts = text.split(":", -1);
    return new Visibility(
        text,
        Long.parseLong(parts[0]),
        Long.parseLong(parts[1]),
        parts[2].isEmpty()
            ? Set.of()
            : Stream.of(parts[2].split(",", -1)).map(Long::valueOf).collect(toSet()));
  }

  /** The log has only the low half of an id. A slot keeps it within reach of the present one. */
  long widen(int id) {
    return end + (id - (int) end);
  }

  boolean sees(long id) {
    return id < first || (id < end && !open.contains(id));
  }
}
