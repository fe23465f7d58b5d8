package dev.waybill.postgresql.schema;

import static java.util.stream.Collectors.joining;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a sequence stands. No snapshot holds it, so it is at or beyond every value in the rows.
 *
 * @param isCalled whether {@code last} has been handed out
 */
record SequenceState(long last, boolean isCalled) {

  private static final int PER_QUERY = 200;

  long next(long increment) {
    boolean isSpent = last == (increment > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
    return isCalled && !isSpent ? last + increment : last;
  }

  /** By the sequences' oids. */
  static Map<Long, SequenceState> read(PgSession session, List<Long> oids) throws SQLException {
    List<String> queries =
        session.texts(
            "SELECT format('SELECT %%s::bigint, last_value, is_called FROM %%s', id, id::regclass) FROM unnest('{%s}'::oid[]) AS id"
                .formatted(oids.stream().map(String::valueOf).collect(joining(","))));
    Map<Long, SequenceState> states = new HashMap<>();
    for (int from = 0; from < queries.size(); from += PER_QUERY) {
      session
          .query(
              String.join(
                  " UNION ALL ", queries.subList(from, Math.min(queries.size(), from + PER_QUERY))),
              row ->
                  Map.entry(row.getLong(1), new SequenceState(row.getLong(2), row.getBoolean(3))))
          .forEach(state -> states.put(state.getKey(), state.getValue()));
    }
    return states;
  }
}
