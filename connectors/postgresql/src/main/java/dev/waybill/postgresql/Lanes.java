package dev.waybill.postgresql;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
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
final class Lanes implements AutoCloseable {
  static final String CANNOT_START = "cannot start the load";

  // The main commit comes later in the log, so waiting for it covers a helper's too.
  private static final String HELPER_BEGIN = Session.BEGIN + "SET LOCAL synchronous_commit = off; ";

  private final ConnectionSettings settings;
  private final LoadContext context;
  private final Lane main;
  private final boolean pooled;
  private final List<Lane> helpers = new ArrayList<>();
  private final Set<Lane> taken = new HashSet<>();
  private int most;
  private int turns;
  private volatile boolean started;

  Lanes(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    Session session = Session.open(settings, context);
    this.main = new Lane(session, context);
    this.pooled = session.isPooled();
    this.most = context.jobs();
  }

  /** A session outside the lanes, which the caller closes. */
  Session connect() {
    return Session.open(settings, context, Session.BEGIN, Session.PATIENCE);
  }

  Lane main() {
    return main;
  }

  /** Reads on the main lane. Until the load starts, a pool has its connection back in between. */
  <T> T read(String action, Lane.Work<T> work) {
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
  <T> T store(String action, Lane.Work<T> work) {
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
      store(CANNOT_START, Stages::sweep);
    }
  }

  /** The lane that creates stages: the main one only if there is no room for a second. */
  synchronized Lane first() {
    return helper(0);
  }

  /** The lane for one more writer of a stage. */
  synchronized Lane next() {
    return helper(turns++);
  }

  /** Runs work on a lane from {@link #first} or {@link #next}, and lets the other lanes see it. */
  void share(Lane lane, String action, Lane.Work<?> work) {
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
  synchronized Lane take() {
    while (true) {
      Lane lane =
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
        throw Lane.interrupted(e);
      }
    }
  }

  /** Takes a lane back, also one that has failed. */
  synchronized void giveBack(Lane lane) {
    taken.remove(lane);
    if (lane.hasFailed()) {
      helpers.remove(lane);
    }
    notifyAll();
  }

  private Lane helper(int number) {
    if (number >= helpers.size() && helpers.size() < most) {
      try {
        helpers.add(
            new Lane(
                Session.open(settings, context, HELPER_BEGIN, Session.patience(pooled)), context));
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
    helpers.forEach(Lane::close);
    main.close();
  }
}
