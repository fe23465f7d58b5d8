package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.postgresql.catalog.TableLocks;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.copy.CopyOutStatement;
import dev.waybill.postgresql.decode.CopyRows;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One view of a database, and the connections that read it. The main one holds the snapshot and the
 * locks. Helpers join on demand and are reused; where none can, readers take turns on the main one.
 */
final class Snapshot implements QueryRunner, AutoCloseable {
  private static final String BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ";

  // Compiling a scan costs more than it saves.
  private static final String SETTINGS =
      "SET LOCAL jit = off; SET LOCAL synchronize_seqscans = off; ";

  /**
   * A helper that waits for a lock is queued behind DDL, which waits for the main connection, which
   * waits for the load to end. The server cannot see that circle.
   */
  private static final String HELPER_SETTINGS = "SET LOCAL lock_timeout = '500ms'; ";

  private static final String RECOVER = "ROLLBACK TO SAVEPOINT waybill_read";

  private final ConnectionSettings settings;
  private final LoadContext context;
  private final PgSession main;
  private final Set<PgSession> sessions = ConcurrentHashMap.newKeySet();
  private final Cancellation.Registration cancelling;
  private final Deque<PgSession> idleHelpers = new ArrayDeque<>();
  private String joining = "";
  private @Nullable String exported;
  private boolean mainBusy;
  private int helpers;
  private int mostHelpers;
  private @Nullable String whyAlone;
  private @Nullable LoadException lost;

  /** Connects. The server takes the snapshot at the first query. */
  Snapshot(ConnectionSettings settings, LoadContext context) {
    this.settings = settings;
    this.context = context;
    main = PgSession.connect(settings, context, BEGIN + SETTINGS);
    sessions.add(main);
    cancelling = context.cancellation().onCancel(() -> sessions.forEach(PgSession::abort));
  }

  /**
   * Ends the locking, and lets helpers join.
   *
   * @param wholeTables whether all reads are plain scans, which the server's own workers only slow
   */
  synchronized void share(boolean wholeTables) throws SQLException {
    String tuning = wholeTables ? "SET LOCAL max_parallel_workers_per_gather = 0; " : "";
    // Exporting fails the transaction where it is not allowed, and cannot be done in a savepoint.
    if (main.isTrue("has_function_privilege('pg_export_snapshot()', 'EXECUTE')")) {
      exported = main.texts("SELECT pg_export_snapshot()").get(0);
    }
    if (context.jobs() > 1 && exported != null) {
      String name = Sql.literal(exported);
      joining =
          BEGIN + "SET TRANSACTION SNAPSHOT " + name + "; " + SETTINGS + HELPER_SETTINGS + tuning;
      mostHelpers = context.jobs() - 1;
    } else {
      whyAlone = "this user may not export a snapshot";
    }
    TableLocks.markAsSource(main, context.loadId());
    main.execute(tuning + "SAVEPOINT waybill_read");
  }

  @Override
  public <T> T call(String subject, PgSession.Work<T> work) {
    takeMain();
    try {
      return work.run(main);
    } catch (SQLException e) {
      throw failure(subject, e);
    } finally {
      giveBack(main);
    }
  }

  LoadContext context() {
    return context;
  }

  /**
   * Runs a query of one row on any free connection.
   *
   * @param reader takes the fields in their binary form; a NULL has no bytes
   */
  <T> T onlyRow(String subject, String query, Function<List<ByteBuffer>, T> reader) {
    try (RowStream stream = open(subject, query, CopyFormat.BINARY, notice -> {})) {
      CopyRows row = requireNonNull(stream.next());
      T result = reader.apply(row.fields(0));
      stream.next();
      return result;
    }
  }

  @Override
  public synchronized @Nullable ExportedSnapshot shared() {
    return joining.isEmpty() ? null : new ExportedSnapshot(settings, joining);
  }

  /** The name by which another program can read the same snapshot. */
  synchronized String exportedName() {
    if (exported == null) {
      throw new LoadException(
          ErrorCode.ACCESS_DENIED,
          "this user may not export a snapshot, as pg_dump needs; grant EXECUTE on pg_export_snapshot()");
    }
    return exported;
  }

  /** The server and database, however they were chosen. */
  String address() {
    return settings.address();
  }

  private synchronized void takeMain() {
    awaitWhile(() -> mainBusy);
    requireMain();
    mainBusy = true;
  }

  private void requireMain() {
    context.cancellation().throwIfCancelled();
    if (lost != null) {
      throw lost;
    }
  }

  @Override
  public RowStream open(String subject, String query, CopyFormat format, Consumer<String> notices) {
    while (true) {
      PgSession session = takeOrReserve(notices);
      if (session == null) {
        join();
        continue;
      }
      try {
        return new Stream(subject, session, new CopyOutStatement(session, query, format));
      } catch (SQLException e) {
        if (session.equals(main) || !ServerErrors.is(e, "55P03")) {
          LoadException failure = failure(subject, e);
          recover(subject, session, null);
          throw failure;
        }
        dropHelper(session);
        readAlone("another session is waiting to change a table");
      }
    }
  }

  /** An idle session, or null with a place reserved for a new helper. */
  private synchronized @Nullable PgSession takeOrReserve(Consumer<String> notices) {
    while (true) {
      requireMain();
      if (!mainBusy) {
        mainBusy = true;
        return main;
      }
      if (hasIdleHelper()) {
        return idleHelpers.pop();
      }
      if (helpers < mostHelpers) {
        helpers++;
        return null;
      }
      if (whyAlone != null) {
        notices.accept("one connection read the rows, to keep one view of them: " + whyAlone);
      }
      awaitWhile(() -> mainBusy && !hasIdleHelper() && helpers >= mostHelpers);
    }
  }

  private boolean hasIdleHelper() {
    return mostHelpers > 0 && !idleHelpers.isEmpty();
  }

  private synchronized void awaitWhile(BooleanSupplier condition) {
    try {
      while (condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      throw ServerErrors.interrupted(e);
    }
  }

  private void join() {
    try {
      PgSession helper =
          PgSession.open(settings, context, joining, PgSession.patience(main.isPooled()));
      sessions.add(helper);
      giveBack(helper);
    } catch (LoadException e) {
      synchronized (this) {
        mostHelpers = Math.min(mostHelpers, --helpers);
        if (mostHelpers == 0) {
          String reason =
              e.getCause() instanceof SQLException cause
                  ? ServerErrors.timedOut(cause)
                      ? "no connection was free"
                      : ServerErrors.text(cause)
                  : e.getMessage();
          readAlone("a second could not share its snapshot (" + settings.redact(reason) + ")");
        }
      }
    }
  }

  private synchronized void readAlone(String reason) {
    mostHelpers = 0;
    whyAlone = reason;
  }

  private synchronized void giveBack(PgSession session) {
    if (session.equals(main)) {
      mainBusy = false;
    } else {
      idleHelpers.push(session);
    }
    notifyAll();
  }

  private void dropHelper(PgSession helper) {
    sessions.remove(helper);
    helper.abort();
    synchronized (this) {
      helpers--;
      notifyAll();
    }
  }

  /** Ends a read that did not finish. The snapshot outlives it, for a second plan. */
  private void recover(String subject, PgSession session, @Nullable CopyOutStatement rows) {
    if (!session.equals(main)) {
      dropHelper(session);
      return;
    }
    try {
      if (rows != null) {
        rows.stop(main);
      }
      main.execute(RECOVER);
    } catch (SQLException e) {
      synchronized (this) {
        lost = SourceErrors.of(subject, e);
      }
    } finally {
      giveBack(main);
    }
  }

  private LoadException failure(String subject, SQLException error) {
    return context.cancellation().isCancelled()
        ? new LoadException(ErrorCode.CANCELLED, "cancelled; nothing was loaded")
        : SourceErrors.of(subject, error);
  }

  @Override
  public void close() {
    cancelling.close();
    sessions.forEach(PgSession::close);
  }

  private final class Stream implements RowStream {
    private final String subject;
    private final PgSession session;
    private final CopyOutStatement rows;
    private boolean closed;

    Stream(String subject, PgSession session, CopyOutStatement rows) {
      this.subject = subject;
      this.session = session;
      this.rows = rows;
    }

    @Override
    public @Nullable CopyRows next() {
      try {
        return rows.next();
      } catch (SQLException e) {
        if (ServerErrors.meansConnectionLost(e)) {
          session.close();
        }
        throw failure(subject, e);
      }
    }

    @Override
    public void close() {
      if (closed) {
        return;
      }
      closed = true;
      if (rows.hasEnded()) {
        giveBack(session);
      } else {
        recover(subject, session, rows);
      }
    }
  }
}
