package dev.waybill.postgresql;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A load's connections: the main one, whose transaction publishes everything, and up to {@code
 * jobs} more that fill the stages of new tables. Those open on first use.
 */
final class Lanes implements AutoCloseable {
  private final ConnectionSettings settings;
  private final LoadContext context;
  private final Lane main;
  private final List<Lane> helpers = new ArrayList<>();
  private int most;
  private int turns;

  Lanes(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    this.main = new Lane(connect(), context, true);
    this.most = context.jobs();
  }

  /** A session outside the lanes, which the caller closes. */
  Session connect() {
    return Session.open(settings, context.timeZone());
  }

  Lane main() {
    return main;
  }

  /** The lane that creates stages: the main one only if the server allows no second connection. */
  synchronized Lane first() {
    return helper(0);
  }

  /** The lane for one more writer of a stage. */
  synchronized Lane next() {
    return helper(turns++);
  }

  private Lane helper(int number) {
    if (number >= helpers.size() && helpers.size() < most) {
      try {
        Lane lane = new Lane(connect(), context, false);
        helpers.add(lane);
        // The main commit comes later in the log, so waiting for it covers these too.
        lane.execute("cannot start the load", "SET synchronous_commit = off");
      } catch (LoadException e) {
        if (!(e.getCause() instanceof SQLException cause
            && ServerErrors.is(cause, ServerErrors.TOO_MANY_CONNECTIONS))) {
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
