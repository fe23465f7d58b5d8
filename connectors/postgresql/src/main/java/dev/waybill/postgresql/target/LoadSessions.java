package dev.waybill.postgresql.target;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.copy.SharedSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A load's connections: the main one, whose transaction publishes everything, and up to {@code
 * jobs} helpers that fill stages. Those open on first use, as far as the server or its pooler has
 * room. Once the load has started, no lane gives its place in a pool up: it might never get it back
 * from another load that waits in the same way.
 */
final class LoadSessions implements AutoCloseable {
  static final String CANNOT_START = "cannot start the load";

  // The main commit comes later in the log, so waiting for it covers a helper's too.
  private static final String HELPER_BEGIN =
      PgSession.BEGIN + "SET LOCAL synchronous_commit = off; ";

  private final ConnectionSettings settings;
  private final LoadContext context;
  private final SharedSession main;
  private final boolean pooled;
  private final List<SharedSession> helpers = new ArrayList<>();
  private final Set<SharedSession> taken = new HashSet<>();
  private int most;
  private int turns;
  private volatile boolean started;

  LoadSessions(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    PgSession session = PgSession.open(settings, context);
    this.main = new SharedSession(session, context);
    this.pooled = session.isPooled();
    this.most = context.jobs();
  }

  /** A session outside the lanes, which the caller closes. */
  PgSession connect() {
    return PgSession.open(settings, context, PgSession.BEGIN, PgSession.PATIENCE);
  }

  SharedSession main() {
    return main;
  }

  /** Reads on the main lane. Until the load starts, a pool has its connection back in between. */
  <T> T read(String action, PgSession.Work<T> work) {
    return main.call(
        action,
        session -> {
          T result = work.run(session);
          if (pooled && !started) {
            session.release();
          }
          return result;
        });
  }

  /** Writes on the main lane and commits, before the load's own transaction. */
  <T> T store(String action, PgSession.Work<T> work) {
    return read(
        action,
        session -> {
          T result = work.run(session);
          session.commitAndChain();
          return result;
        });
  }

  /** Ends the planning, and drops what dead loads have left. */
  synchronized void start() {
    if (!started) {
      started = true;
      store(CANNOT_START, StageNames::sweep);
    }
  }

  /** The lane that creates stages: the main one only if there is no room for a second. */
  synchronized SharedSession first() {
    return helper(0);
  }

  /** The lane for one more writer of a stage. */
  synchronized SharedSession next() {
    return helper(turns++);
  }

  /** Runs work on a lane from {@link #first} or {@link #next}, and lets the other lanes see it. */
  void share(SharedSession lane, String action, PgSession.Work<?> work) {
    lane.call(
        action,
        session -> {
          work.run(session);
          if (!lane.equals(main)) {
            session.commitAndChain();
          }
          return true;
        });
  }

  /** A lane that nobody else uses until it is given back. */
  synchronized SharedSession take() {
    while (true) {
      SharedSession lane =
          helpers.stream()
              .filter(each -> !taken.contains(each))
              .findFirst()
              .orElseGet(() -> helper(helpers.size()));
      if (taken.add(lane)) {
        return lane;
      }
      try {
        wait();
      } catch (InterruptedException e) {
        throw ServerErrors.interrupted(e);
      }
    }
  }

  /** Takes a lane back, also one that has failed. */
  synchronized void giveBack(SharedSession lane) {
    taken.remove(lane);
    if (lane.hasFailed()) {
      helpers.remove(lane);
    }
    notifyAll();
  }

  private SharedSession helper(int number) {
    if (number >= helpers.size() && helpers.size() < most) {
      try {
        helpers.add(
            new SharedSession(
                PgSession.open(settings, context, HELPER_BEGIN, PgSession.patience(pooled)),
                context));
      } catch (LoadException e) {
        if (!(e.getCause() instanceof SQLException cause && ServerErrors.meansNoRoom(cause))) {
          throw e;
        }
        most = helpers.size();
      }
    }
    return helpers.isEmpty() ? main : helpers.get(number % helpers.size());
  }

  @Override
  public synchronized void close() {
    helpers.forEach(SharedSession::close);
    main.close();
  }
}
