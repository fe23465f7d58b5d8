package dev.waybill.postgresql.stage;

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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's sessions: the main one, whose transaction publishes everything, and up to {@code
 * jobs} helpers that fill stages. Those open on first use, as far as the server or its pooler has
 * room. Once the load has started, no session gives its place in a pool up: it might never get it
 * back from another load that waits in the same way.
 */
public final class LoadSessions implements AutoCloseable {
  public static final String CANNOT_START = "cannot start the load";

  // The main commit comes later in the log, so waiting for it covers a helper's too.
  private static final String HELPER_BEGIN =
      PgSession.BEGIN + "SET LOCAL synchronous_commit = off; ";

  /** A new table takes up to four locks, and a server expects 64 of each transaction. */
  private static final int STAGES_PER_COMMIT = 16;

  private static final int USUAL_STREAMS = 8;

  /** In older versions, further streams only queue for the lock that extends their table. */
  private static final int FIRST_TO_EXTEND_IN_PARALLEL = 16;

  private final ConnectionSettings settings;
  private final LoadContext context;
  private final SharedSession main;
  private final boolean pooled;
  private final List<SharedSession> helpers = new ArrayList<>();
  private final Set<SharedSession> taken = new HashSet<>();
  private final Set<SharedSession> writing = new HashSet<>();

  /** How many stages each helper has filled since it last committed. */
  private final Map<SharedSession, Integer> unshared = new ConcurrentHashMap<>();

  private final List<Long> claims = new CopyOnWriteArrayList<>();
  private int most;
  private int turns;
  private volatile int streams;
  private volatile boolean started;
  private volatile boolean closed;

  public LoadSessions(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    PgSession session = PgSession.open(settings, context);
    this.main = new SharedSession(session, context);
    this.pooled = session.isPooled();
    this.most = context.jobs();
  }

  /** Closes these sessions, and opens those of the next attempt, which has the same claims. */
  public LoadSessions reopen() {
    close();
    LoadSessions next = new LoadSessions(settings, context);
    try {
      next.read(CANNOT_START, session -> next.claim(session, claims));
    } catch (RuntimeException e) {
      next.close();
      throw e;
    }
    return next;
  }

  /** Has the main session hold advisory locks in each of its transactions. */
  public boolean claim(PgSession session, List<Long> keys) throws SQLException {
    session.claim(keys);
    return claims.addAll(keys);
  }

  /** One more session, which the caller closes. */
  public PgSession connect() {
    return PgSession.open(settings, context, PgSession.BEGIN, PgSession.PATIENCE);
  }

  /**
   * One more session for work like a helper's, which the caller closes; null if there is no room.
   */
  public @Nullable PgSession connectIfRoom() {
    try {
      return PgSession.open(settings, context, HELPER_BEGIN, PgSession.patience(pooled));
    } catch (LoadException e) {
      if (e.getCause() instanceof SQLException cause && ServerErrors.meansNoRoom(cause)) {
        return null;
      }
      throw e;
    }
  }

  public SharedSession main() {
    return main;
  }

  public LoadContext context() {
    return context;
  }

  /**
   * Reads on the main session. Until the load starts, a pool has its connection back in between.
   */
  public <T> T read(String action, PgSession.Work<T> work) {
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

  /** Writes on the main session and commits, before the load's own transaction. */
  public void store(String action, PgSession.Step step) {
    read(
        action,
        session -> {
          step.run(session);
          session.commitAndChain();
          return true;
        });
  }

  /** Ends the planning, and drops what dead loads have left. */
  public synchronized void start() {
    if (!started) {
      started = true;
      store(CANNOT_START, StageRegistry::sweep);
    }
  }

  /**
   * How many COPY streams one table should get. The jobs count the client's cores, and streams
   * beyond the server's only cost it time and connections.
   */
  int streamsPerTable() {
    if (streams == 0) {
      streams =
          context.jobs() <= USUAL_STREAMS
              ? context.jobs()
              : Math.min(context.jobs(), main.call(CANNOT_START, LoadSessions::serverStreams));
    }
    return streams;
  }

  /** A server does not tell its cores, but a large one is given as many parallel workers. */
  private static int serverStreams(PgSession session) throws SQLException {
    return session.version() < FIRST_TO_EXTEND_IN_PARALLEL
        ? USUAL_STREAMS
        : Math.max(
            USUAL_STREAMS, session.query("SHOW max_parallel_workers", row -> row.getInt(1)).get(0));
  }

  /** Whether there is room for a second session. */
  public synchronized boolean hasHelper() {
    return !helper(0).equals(main);
  }

  /** Runs a step such that every session sees its effect. */
  public void runForAll(String action, PgSession.Step step) {
    SharedSession writer = next();
    writer.run(action, step);
    share(writer, action);
  }

  /** The session for one more writer of a stage: if possible, one that no other writer has. */
  synchronized SharedSession next() {
    SharedSession free =
        helpers.stream()
            .filter(each -> !writing.contains(each))
            .findFirst()
            .orElseGet(() -> helper(helpers.size() < most ? helpers.size() : turns++));
    writing.add(free);
    return free;
  }

  /** Lets the other sessions see what one has written. If that is the main one, there are none. */
  void share(SharedSession writer, String action) {
    unshared.remove(writer);
    writer.run(
        action,
        session -> {
          if (!writer.equals(main)) {
            session.commitAndChain();
          }
        });
    free(writer);
  }

  /** The same for a stage that nobody reads before {@link #shareAll}: several share a commit. */
  void shareLater(SharedSession writer, String action) {
    if (unshared.merge(writer, 1, Integer::sum) >= STAGES_PER_COMMIT) {
      share(writer, action);
    } else {
      free(writer);
    }
  }

  /** Lets the main session see every stage, once all are filled. */
  public void shareAll(String action) {
    List.copyOf(unshared.keySet()).forEach(writer -> share(writer, action));
  }

  private synchronized void free(SharedSession writer) {
    writing.remove(writer);
  }

  /** A session that nobody else uses until it is given back. */
  public synchronized SharedSession take() {
    while (true) {
      SharedSession free =
          helpers.stream()
              .filter(each -> !taken.contains(each))
              .findFirst()
              .orElseGet(() -> helper(helpers.size()));
      if (taken.add(free)) {
        return free;
      }
      try {
        wait();
      } catch (InterruptedException e) {
        throw ServerErrors.interrupted(e);
      }
    }
  }

  /** Takes a session back, also one that has failed. */
  public synchronized void giveBack(SharedSession session) {
    taken.remove(session);
    if (session.hasFailed()) {
      helpers.remove(session);
    }
    notifyAll();
  }

  /** The main session stands in if there is no room for a second. */
  private synchronized SharedSession helper(int number) {
    if (number >= helpers.size() && helpers.size() < most) {
      PgSession session = connectIfRoom();
      if (session == null) {
        most = helpers.size();
      } else {
        helpers.add(new SharedSession(session, context));
      }
    }
    return helpers.isEmpty() ? main : helpers.get(number % helpers.size());
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    helpers.forEach(SharedSession::close);
    main.close();
  }
}
