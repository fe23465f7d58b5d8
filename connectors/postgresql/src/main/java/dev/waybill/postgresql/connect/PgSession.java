package dev.waybill.postgresql.connect;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.net.Watch;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOperation;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.TransactionState;

/**
 * One connection. Every statement runs in a transaction, which begins on demand and pins each
 * setting that could change a value. Nothing outlives that transaction, so a pooler may hand the
 * server's connection to anyone afterwards. One thread at a time, but any may {@link #abort}.
 */
public final class PgSession implements AutoCloseable {
  /** Work that has the session to itself. */
  public interface Work<T> {
    T run(PgSession session) throws SQLException;
  }

  /** The same without a result. */
  public interface Step {
    void run(PgSession session) throws SQLException;
  }

  /**
   * A query's snapshot lasts until the next statement, and holds back VACUUM. This one takes none.
   */
  public static final String DROP_SNAPSHOT = "SET LOCAL array_nulls = on";

  public static final String BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED; ";

  private static final String CHAIN = "COMMIT AND CHAIN; ";

  /** How long to wait for a transaction that the load can do without. */
  public static final Duration PATIENCE = Duration.ofSeconds(10);

  /** A full pool holds a new transaction back until another has ended, which may be our own. */
  private static final Duration POOL_PATIENCE = Duration.ofSeconds(1);

  private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(2);

  // Notices are off because the driver reads nothing during a COPY: a trigger that raised one for
  // each row would fill the socket and stall both sides. With the timeouts lifted, it is the
  // keep-alives that free the locks of a load whose machine has died.
  private static final List<String> SETTINGS =
      List.of(
          "statement_timeout = 0",
          "idle_in_transaction_session_timeout = 0",
          "tcp_keepalives_idle = 60",
          "tcp_keepalives_interval = 10",
          "tcp_keepalives_count = 6",
          "standard_conforming_strings = on",
          "DateStyle = 'ISO, MDY'",
          "IntervalStyle = postgres",
          "extra_float_digits = 3",
          "bytea_output = hex",
          "array_nulls = on",
          "xmloption = content",
          "client_min_messages = error");

  /**
   * A binary COPY takes a kilobyte for each value. With hundreds of columns, the server's glibc
   * gives that memory back after every row, which triples the work, until it has freed a large
   * block.
   */
  private static final String KEEP_MEMORY = "SELECT octet_length(repeat(repeat('x', 1024), 2048))";

  private static final int OLDEST_VERSION = 13;
  private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 17;

  private final Connection connection;
  private final BaseConnection extensions;
  private final Watch watch;
  private final Backend backend;
  private final String begin;
  private final String settings;
  private final Set<Long> claims = new LinkedHashSet<>();
  private volatile boolean pooled;
  private boolean spoiled;
  private volatile @Nullable CopyOperation lastCopy;

  private PgSession(Connection connection, Watch watch, Backend backend, String begin, ZoneId zone)
      throws SQLException {
    this.connection = connection;
    this.extensions = connection.unwrap(BaseConnection.class);
    this.watch = watch;
    this.backend = backend;
    this.begin = begin;
    // As a name, "+02:00" would mean two hours west.
    this.settings =
        (version() >= FIRST_WITH_TRANSACTION_TIMEOUT ? "SET LOCAL transaction_timeout = 0; " : "")
            + SETTINGS.stream().map(setting -> "SET LOCAL " + setting + "; ").collect(joining())
            + "SET LOCAL TIME ZONE "
            + (zone.normalized() instanceof ZoneOffset offset
                ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
                : Sql.literal(zone.getId()))
            + "; ";
  }

  public static PgSession open(ConnectionSettings settings, LoadContext context) {
    return open(settings, context, BEGIN, Duration.ZERO);
  }

  /**
   * Opens a session and begins its first transaction.
   *
   * @param begin the statements that begin each transaction, each with its semicolon
   * @param patience how long to wait for their first answer; zero for no limit
   */
  public static PgSession open(
      ConnectionSettings settings, LoadContext context, String begin, Duration patience) {
    PgSession session = connect(settings, context, begin);
    try {
      int usual = session.connection.getNetworkTimeout();
      session.limitWaits(patience.isZero() ? usual : patience.toMillis());
      session.enter(begin, true);
      session.limitWaits(usual);
      return session;
    } catch (SQLException e) {
      session.close();
      throw ServerErrors.ofConnecting(settings, e);
    }
  }

  /** Opens a session that begins with its first statement, so that one may precede a snapshot. */
  public static PgSession connect(ConnectionSettings settings, LoadContext context, String begin) {
    return connect(settings, context.cancellation(), context.timeZone(), begin);
  }

  /** The same outside a load. */
  public static PgSession connect(
      ConnectionSettings settings, Cancellation cancellation, ZoneId zone, String begin) {
    Backend backend = new Backend(settings, cancellation);
    Watch watch = new Watch(settings.toString(), cancellation, backend);
    PgSession session = null;
    try {
      session = new PgSession(watch.connect(settings::connect), watch, backend, begin, zone);
      if (session.version() < OLDEST_VERSION) {
        throw new LoadException(
            ErrorCode.CONNECTION_FAILED,
            "%s has version %s; use %s or later"
                .formatted(settings, session.version(), OLDEST_VERSION));
      }
      return session;
    } catch (SQLException | RuntimeException e) {
      if (session != null) {
        session.close();
      }
      watch.close();
      if (e instanceof SQLException failure) {
        throw ServerErrors.ofConnecting(settings, failure);
      }
      throw (RuntimeException) e;
    }
  }

  /** How long to wait for one more connection. */
  public static Duration patience(boolean pooled) {
    return pooled ? POOL_PATIENCE : PATIENCE;
  }

  private void limitWaits(long millis) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) millis);
  }

  private void requireTransaction() throws SQLException {
    if (extensions.getTransactionState() == TransactionState.IDLE) {
      enter(begin, false);
    }
  }

  /**
   * Starts a transaction in one round trip.
   *
   * @param identifies whether it may run a query, which takes a snapshot
   */
  private void enter(String start, boolean identifies) throws SQLException {
    // A chained transaction has its process already.
    backend.beginning(!start.startsWith(CHAIN));
    try (Statement statement = plainStatement()) {
      if (identifies) {
        identify(
            firstResult(
                statement,
                start
                    + settings
                    + Backend.IDENTITY
                    + "; "
                    + (claims.isEmpty() ? DROP_SNAPSHOT : claiming(claims))));
      } else {
        statement.execute(start + settings + claiming(claims));
      }
    } finally {
      backend.beginning(false);
    }
  }

  private void identify(ResultSet result) throws SQLException {
    result.next();
    // A pooler makes up the process id that it gives at the login.
    pooled = backend.identify(result) != extensions.getBackendPID();
  }

  /** Whether a pooler stands before the server. Known once a query has run. */
  public boolean isPooled() {
    return pooled;
  }

  /** Takes advisory locks now, and again whenever a transaction begins. */
  public void claim(Collection<Long> keys) throws SQLException {
    if (!keys.isEmpty()) {
      execute(claiming(keys));
      claims.addAll(keys);
    }
  }

  /** The wait gives the server time to notice that the load before this one is dead. */
  private static String claiming(Collection<Long> keys) {
    return keys.isEmpty()
        ? ""
        : "SET LOCAL lock_timeout = '2s'; SELECT pg_advisory_xact_lock(k) FROM unnest('{%s}'::bigint[]) k; SET LOCAL lock_timeout TO DEFAULT"
            .formatted(keys.stream().map(String::valueOf).collect(joining(",")));
  }

  /** Commits, and keeps the server's connection for the next transaction. */
  public void commitAndChain() throws SQLException {
    requireTransaction();
    enter(CHAIN + begin.substring(BEGIN.length()), true);
  }

  /**
   * Notes that a user's own SQL runs here, which may leave settings, temporary tables or locks. The
   * session then ends within a transaction, so that a pooler throws the server's connection away.
   */
  public void spoil() {
    spoiled = true;
  }

  /** The load's commit. */
  public long commit() throws SQLException {
    return execute(pooled && spoiled ? CHAIN : "COMMIT");
  }

  /** Runs a statement that no transaction may enclose. The open one must have only read. */
  public void executeAlone(String sql) throws SQLException {
    release();
    try (Statement statement = plainStatement()) {
      statement.execute(sql);
    }
  }

  /** Ends a transaction that has only read, which gives a pooler its connection back. */
  public void release() throws SQLException {
    if (extensions.getTransactionState() != TransactionState.IDLE) {
      try (Statement statement = plainStatement()) {
        statement.execute("ROLLBACK");
      }
    }
  }

  public Connection connection() {
    return connection;
  }

  public int version() throws SQLException {
    return connection.getMetaData().getDatabaseMajorVersion();
  }

  /** Runs one or more statements, and returns how many rows the first one changed. */
  public long execute(String sql) throws SQLException {
    try (Statement statement = statement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  /**
   * Runs a statement, and returns false if it failed with one of these SQLSTATEs and was undone.
   */
  public boolean attempt(String sql, String... harmless) throws SQLException {
    try {
      execute("SAVEPOINT waybill_attempt; " + sql + "; RELEASE waybill_attempt");
      return true;
    } catch (SQLException e) {
      if (!ServerErrors.is(e, harmless)) {
        throw e;
      }
      execute("ROLLBACK TO waybill_attempt; RELEASE waybill_attempt");
      return false;
    }
  }

  /** Runs a query. Statements without a result may stand around it, to share its round trip. */
  public <T> List<T> query(String sql, RowReader<T> reader) throws SQLException {
    try (Statement statement = statement()) {
      if (!backend.isKnown()) {
        identify(statement.executeQuery(Backend.IDENTITY));
      }
      return RowReader.readAll(firstResult(statement, sql), reader);
    }
  }

  private static ResultSet firstResult(Statement statement, String sql) throws SQLException {
    boolean hasRows = statement.execute(sql);
    while (!hasRows && statement.getLargeUpdateCount() >= 0) {
      hasRows = statement.getMoreResults();
    }
    return statement.getResultSet();
  }

  /** The first column of a query, without its NULLs. */
  public List<String> texts(String sql) throws SQLException {
    return query(sql, row -> Optional.ofNullable(row.getString(1))).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  public boolean isTrue(String condition) throws SQLException {
    return query("SELECT " + condition, row -> row.getBoolean(1)).get(0);
  }

  private Statement statement() throws SQLException {
    requireTransaction();
    return plainStatement();
  }

  private Statement plainStatement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  public CopyIn copyIn(String sql) throws SQLException {
    requireTransaction();
    connection.clearWarnings();
    CopyIn copy = extensions.getCopyAPI().copyIn(sql);
    lastCopy = copy;
    return copy;
  }

  public CopyOut copyOut(String query, String format) throws SQLException {
    if (lastCopy == null) {
      execute(KEEP_MEMORY);
    }
    requireTransaction();
    CopyOut copy =
        extensions.getCopyAPI().copyOut("COPY (" + query + ") TO STDOUT (FORMAT " + format + ")");
    lastCopy = copy;
    return copy;
  }

  /** Runs a query for its columns as the server describes them, which JDBC tells only in part. */
  public List<Field> describe(String query) throws SQLException {
    Replies replies = new Replies();
    executeAll(List.of(query), replies);
    return replies.columns(0);
  }

  /** Runs single statements in one round trip, as far as the first that fails. */
  public void executeAll(List<String> statements, Replies replies) throws SQLException {
    requireTransaction();
    replies.collect(extensions.getQueryExecutor(), String.join(";", statements));
  }

  /** Asks the server to stop the running statement. */
  public void cancel() throws SQLException {
    extensions.cancelQuery();
  }

  /** Stops the running statement and drops the connection, which frees a blocked thread. */
  public void abort() {
    try {
      try {
        // A pooler drops the server's connection with ours, and PgBouncer 1.18 can crash if a
        // request to cancel is broken off.
        if (watch.stall() == null && !pooled) {
          cancel();
        }
      } finally {
        if (backend.isCancelled() && !connection.isClosed()) {
          // Across a stalled network the server would never learn of a cut, and keep its locks.
          watch.abandon();
        } else {
          watch.cut();
        }
        connection.abort(Runnable::run);
      }
    } catch (SQLException ignored) {
      // The connection is gone already.
    }
  }

  @Override
  public void close() {
    try (watch;
        connection) {
      // A pooler throws a server's connection away if its client leaves within a transaction.
      CopyOperation copy = lastCopy;
      if (pooled
          && !spoiled
          && !connection.isClosed()
          && !watch.isWaiting()
          && (copy == null || !copy.isActive())
          && extensions.getTransactionState() != TransactionState.IDLE) {
        limitWaits(CLOSING_PATIENCE.toMillis());
        release();
      }
    } catch (SQLException ignored) {
      // The server rolls back whatever a lost connection left open.
    }
  }
}
