package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.source.Changes;
import dev.waybill.api.source.OpenTransactions;
import dev.waybill.api.source.OpenTransactions.Reach;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.postgresql.catalog.Definitions;
import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells which rows of a source's tables an earlier load has not seen, by the id of the transaction
 * that wrote each. It needs no privilege beyond reading them.
 */
final class RowVersions {
  private static final String METHOD = "row versions";

  /** A writer that is still there after this long is no short transaction of an application. */
  private static final Duration BRIEF = Duration.ofMillis(100);

  /** Each transaction of the database but this one and those of the server itself. */
  private static final String OPEN =
      """
      SELECT virtualtransaction, CASE WHEN mode = 'RowExclusiveLock' THEN relation::bigint END
      FROM pg_locks LEFT JOIN pg_stat_activity USING (pid)
      WHERE pid IS DISTINCT FROM pg_backend_pid() AND (locktype = 'virtualxid' OR mode = 'RowExclusiveLock')
        AND (pid IS NULL OR usesysid IS NOT NULL AND datname = current_database())""";

  /**
   * A server that has been started again may have been restored to an earlier time, after which it
   * gives the same ids to other transactions.
   */
  private static final String START = "SELECT extract(epoch FROM pg_postmaster_start_time())::text";

  private record Lock(String transaction, long table) {}

  /**
   * What the snapshot saw of other sessions.
   *
   * @param busy whether any transaction was open, or has ended since
   */
  private record Activity(Set<Lock> locks, boolean busy) {}

  private final Snapshot snapshot;
  private final CopyScanPlanner planner;
  private @Nullable Boolean standby;
  private @Nullable SeenTransactions seen;
  private @Nullable Activity activity;
  private @Nullable Set<Lock> lastingLocks;

  RowVersions(Snapshot snapshot, CopyScanPlanner planner) {
    this.snapshot = snapshot;
    this.planner = planner;
  }

  private boolean isStandby(PgSession session) throws SQLException {
    if (standby == null) {
      standby = session.isTrue("pg_is_in_recovery()");
    }
    return standby;
  }

  private SeenTransactions seen(PgSession session) throws SQLException {
    if (seen == null) {
      seen = SeenTransactions.of(session, isStandby(session));
    }
    return seen;
  }

  private static Set<Lock> locks(PgSession session) throws SQLException {
    return Set.copyOf(session.query(OPEN, row -> new Lock(row.getString(1), row.getLong(2))));
  }

  private Activity activity(PgSession session) throws SQLException {
    if (activity == null) {
      Set<Lock> locks = locks(session);
      boolean idsInUse =
          session.isTrue(
              "age((txid_snapshot_xmin(txid_current_snapshot()) % 4294967296)::text::xid) <> 0");
      activity = new Activity(locks, !locks.isEmpty() || idsInUse);
    }
    return activity;
  }

  /**
   * @param members the oids of the table and its partitions; none if its rows bear no ids
   */
  @Nullable OpenTransactions openTransactions(RowSet rows, List<Long> members) {
    return snapshot
        .call(
            rows.description(), session -> Optional.ofNullable(openTransactions(session, members)))
        .orElse(null);
  }

  private @Nullable OpenTransactions openTransactions(PgSession session, List<Long> members)
      throws SQLException {
    if (!session.isTrue(
            "has_table_privilege('pg_locks', 'SELECT') AND has_table_privilege('pg_stat_activity', 'SELECT')")
        || isStandby(session)) {
      return members.isEmpty()
          ? null
          : new OpenTransactions(mark(session, members), Set.of(), Reach.UNKNOWN);
    }
    Activity others = activity(session);
    Reach reach =
        !others.busy()
            ? Reach.NONE
            : hasLastingWriter(session, others, members) ? Reach.ANY : Reach.RECENT;
    return new OpenTransactions(
        mark(session, members),
        others.locks().stream().map(Lock::transaction).collect(toSet()),
        reach);
  }

  private String mark(PgSession session, List<Long> members) throws SQLException {
    return (members.isEmpty() ? 0 : members.get(0)) + " " + seen(session).text();
  }

  private boolean hasLastingWriter(PgSession session, Activity others, List<Long> members)
      throws SQLException {
    List<Lock> writers =
        others.locks().stream().filter(lock -> members.contains(lock.table())).toList();
    if (!writers.isEmpty() && lastingLocks == null) {
      session.texts("SELECT pg_sleep(%s / 1000.0)::text".formatted(BRIEF.toMillis()));
      lastingLocks = locks(session);
    }
    // A transaction that is prepared gets another name.
    return !writers.isEmpty()
        && requireNonNull(lastingLocks).stream()
            .anyMatch(
                lock ->
                    writers.contains(lock)
                        || (lock.transaction().startsWith("-") && members.contains(lock.table())));
  }

  /** A condition for the rows that the view of an {@link OpenTransactions#mark} lacked, if any. */
  static @Nullable String unseen(PgSession session, String mark, List<Long> members)
      throws SQLException {
    String[] parts = mark.split(" ", -1);
    return members.isEmpty() || !parts[0].equals(members.get(0).toString())
        ? null
        : SeenTransactions.parse(parts[1]).unseen(session);
  }

  /**
   * See {@link SourceTable#changesSince}.
   *
   * @param table gives the same table with other rows
   */
  @Nullable Changes changesSince(
      RowSet rows,
      List<Long> members,
      @Nullable String earlier,
      ReadRequest request,
      Function<RowSet, SourceTable> table) {
    if (members.isEmpty() || !planner.showsStoredValues(rows, request)) {
      return null;
    }
    String oids = members.stream().map(String::valueOf).collect(joining(","));
    String definition =
        snapshot.call(
            rows.description(),
            session ->
                session
                    .texts("SELECT " + Definitions.digest("'{" + oids + "}'::oid[]", START))
                    .get(0));
    String mark = definition + " " + snapshot.call(rows.description(), this::seen).text();
    Optional<String> unseen =
        earlier == null || !earlier.startsWith(definition + " ")
            ? Optional.empty()
            : snapshot.call(
                rows.description(),
                session ->
                    Optional.ofNullable(
                        SeenTransactions.parse(earlier.substring(definition.length() + 1))
                            .unseen(session)));
    if (unseen.isEmpty()) {
      return Changes.unknown(mark, METHOD);
    }
    MatchingRows changed = MatchingRows.find(snapshot, rows, unseen.get(), request.where());
    return new Changes(
        mark,
        table.apply(changed.narrow(rows.where(unseen.get()))),
        changed.matching(),
        changed.total(),
        METHOD,
        changed.keys());
  }
}
