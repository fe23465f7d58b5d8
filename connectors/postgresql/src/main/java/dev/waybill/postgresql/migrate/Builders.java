package dev.waybill.postgresql.migrate;

import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Builds indexes and keys of hidden tables on connections of its own, while other tables get their
 * rows. It knows each job's locks, so that no connection waits for another.
 */
final class Builders implements AutoCloseable {

  /** Small tables share a commit. */
  private static final int LIGHT_JOBS_AT_ONCE = 8;

  /**
   * Steps that run together.
   *
   * @param shares whether others that share may work on its tables meanwhile
   * @param isLight whether its tables are small
   * @param preparation what makes it faster, where it has a connection to itself
   */
  record Job(
      List<SchemaStep> steps,
      Set<TableName> tables,
      boolean shares,
      boolean isLight,
      PgSession.Step preparation) {
    Job after(PgSession.Step other) {
      return new Job(steps, tables, shares, isLight, other);
    }
  }

  private final LoadSessions sessions;
  private final HiddenTables tables;
  private final Deque<Job> waiting = new ArrayDeque<>();
  private final List<Job> running = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final List<PgSession> connections = new ArrayList<>();
  private final ThreadFactory factory = Threads.named("index");
  private @Nullable RuntimeException failure;
  private int idle;
  private int alive;
  private boolean closed;

  Builders(LoadSessions sessions, HiddenTables tables) {
    this.sessions = sessions;
    this.tables = tables;
  }

  /** The tables must be visible to every session. Throws if an earlier job has failed. */
  void add(List<Job> jobs) {
    // Without a second connection, only the main one sees the tables.
    int most = sessions.hasHelper() ? sessions.context().jobs() : 0;
    synchronized (this) {
      throwIfFailed();
      waiting.addAll(jobs);
      for (int wanted = jobs.size() - idle; wanted > 0 && threads.size() < most; wanted--) {
        Thread thread = factory.newThread(this::work);
        threads.add(thread);
        alive++;
        thread.start();
      }
      notifyAll();
    }
  }

  /**
   * Waits for all jobs. Where the server has had no room for a builder, the main session does them.
   */
  void await() {
    List<Job> left;
    synchronized (this) {
      while (!running.isEmpty() || (failure == null && alive > 0 && !waiting.isEmpty())) {
        pause();
      }
      left = List.copyOf(waiting);
      waiting.clear();
      throwIfFailed();
    }
    sessions.main().run(HiddenTables.CANNOT_MIGRATE, session -> run(session, left));
  }

  private void throwIfFailed() {
    sessions.context().cancellation().throwIfCancelled();
    RuntimeException thrown = failure;
    if (thrown != null) {
      throw thrown;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers have the loops.
  private void pause() {
    try {
      wait();
    } catch (InterruptedException e) {
      throw ServerErrors.interrupted(e);
    }
  }

  private void run(PgSession session, List<Job> jobs) throws SQLException {
    Steps.run(
        session,
        jobs.stream().flatMap(job -> job.steps().stream()).toList(),
        tables::statements,
        tables.migration());
  }

  private void work() {
    List<Job> jobs = List.of();
    try (SharedSession own = connect()) {
      if (own == null) {
        return;
      }
      for (jobs = take(); !jobs.isEmpty(); jobs = take()) {
        List<Job> taken = jobs;
        own.run(
            HiddenTables.CANNOT_MIGRATE,
            session -> {
              taken.get(0).preparation().run(session);
              run(session, taken);
              session.commitAndChain();
            });
        end(jobs, null);
      }
    } catch (RuntimeException e) {
      end(jobs, e);
    } finally {
      synchronized (this) {
        alive--;
        notifyAll();
      }
    }
  }

  private @Nullable SharedSession connect() {
    PgSession session = sessions.connectIfRoom();
    if (session == null) {
      return null;
    }
    synchronized (this) {
      connections.add(session);
    }
    return new SharedSession(session, sessions.context());
  }

  /** Waits for jobs that no running one stands in the way of; none once all is over. */
  private synchronized List<Job> take() {
    while (!closed && failure == null) {
      List<Job> taken = new ArrayList<>();
      // A job may not pass an earlier one of its table.
      List<Job> ahead = new ArrayList<>(running);
      for (Iterator<Job> next = waiting.iterator(); next.hasNext() && hasRoom(taken); ) {
        Job job = next.next();
        if (ahead.stream().noneMatch(other -> conflict(job, other))
            && (taken.isEmpty() || job.isLight())) {
          next.remove();
          taken.add(job);
        } else if (job.steps().get(0).phase() != Phase.FOREIGN_KEY) {
          ahead.add(job);
        }
      }
      if (!taken.isEmpty()) {
        running.addAll(taken);
        return taken;
      }
      idle++;
      pause();
      idle--;
    }
    return List.of();
  }

  private static boolean hasRoom(List<Job> taken) {
    return taken.isEmpty() || (taken.get(0).isLight() && taken.size() < LIGHT_JOBS_AT_ONCE);
  }

  private static boolean conflict(Job one, Job other) {
    return !(one.shares() && other.shares()) && !Collections.disjoint(one.tables(), other.tables());
  }

  private synchronized void end(List<Job> jobs, @Nullable RuntimeException cause) {
    running.removeAll(jobs);
    if (failure == null) {
      failure = cause;
    }
    notifyAll();
  }

  /** Stops what is being built. */
  @Override
  public void close() {
    List<Thread> all;
    synchronized (this) {
      closed = true;
      if (!running.isEmpty()) {
        connections.forEach(PgSession::abort);
      }
      all = List.copyOf(threads);
      notifyAll();
    }
    all.forEach(Threads::join);
  }
}
