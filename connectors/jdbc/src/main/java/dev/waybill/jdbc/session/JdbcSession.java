package dev.waybill.jdbc.session;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.net.Watch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A connection whose statements end when the load is cancelled. One thread uses it at a time. */
public final class JdbcSession implements AutoCloseable {
  private static final long CANCEL_MILLIS = 1000;

  private final JdbcDatabase database;
  private final Connection connection;
  private final @Nullable Watch watch;
  private TransactionMark mark = TransactionMark.NONE;
  private volatile boolean interruptible = true;
  private volatile boolean aborted;

  JdbcSession(JdbcDatabase database, Connection connection, @Nullable Watch watch) {
    this.database = database;
    this.connection = connection;
    this.watch = watch;
  }

  public Connection connection() {
    return connection;
  }

  /** Lets the statements from here on run to their end, as a commit and a clean-up must. */
  public void ignoreCancellation() {
    interruptible = false;
  }

  /** Cancels the statement if the load is cancelled before the registration is closed. */
  public Cancellation.Registration watch(Statement statement) {
    Cancellation cancellation = database.context().cancellation();
    if (!interruptible) {
      return () -> {};
    }
    cancellation.throwIfCancelled();
    return cancellation.onCancel(() -> cancel(statement));
  }

  /** The load's threads for short tasks. */
  public Executor workers() {
    return database.context().workers();
  }

  /** A driver may cancel over a new connection, which a stalled server keeps waiting. */
  private void cancel(Statement statement) {
    Thread canceller =
        new Thread(
            () -> {
              try {
                statement.cancel();
              } catch (SQLException e) {
                abort();
              }
            },
            "waybill-cancel");
    canceller.setDaemon(true);
    canceller.start();
    try {
      canceller.join(CANCEL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Encloses calls of the driver that may block, where its sockets cannot be watched. */
  public Watch.Wait waiting() {
    return watch != null && database.watching() == JdbcDatabase.Watching.CALLS
        ? watch.waiting(this::abort)
        : () -> {};
  }

  /** Starts a transaction, and marks it for {@link #isInSameTransaction}. */
  public void begin() throws SQLException {
    connection.setAutoCommit(false);
    mark = database.mark(this);
  }

  /** See {@link TransactionMark#isCurrent}. */
  public boolean isInSameTransaction() throws SQLException {
    try (Watch.Wait wait = waiting()) {
      return mark.isCurrent();
    }
  }

  /** Asked once, before the commit: false if the transaction that was begun has ended. */
  public boolean hasKeptTransaction() throws SQLException {
    try (Watch.Wait wait = waiting()) {
      return mark.hasLasted();
    }
  }

  public void commit() throws SQLException {
    try (Watch.Wait wait = waiting()) {
      connection.commit();
    }
  }

  /** Whether a failure means that the connection is gone. */
  public boolean isLost(SQLException failure) {
    return aborted
        || (watch != null && watch.isAbandoned())
        || database.classify(failure) == ErrorCode.CONNECTION_FAILED;
  }

  /** A statement that sends its text as it is. */
  public Statement statement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    database.configure(statement);
    return statement;
  }

  /** Runs a statement, and returns the number of rows that it changed. */
  public long execute(String sql) throws SQLException {
    try (Statement statement = statement();
        Cancellation.Registration cancelling = watch(statement);
        Watch.Wait wait = waiting()) {
      statement.execute(sql);
      return statement.getUpdateCount();
    }
  }

  public void execute(List<String> statements) throws SQLException {
    for (String sql : statements) {
      execute(sql);
    }
  }

  /** Runs a statement with parameters, and returns the number of rows that it found. */
  public long update(String sql, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        Cancellation.Registration cancelling = watch(statement);
        Watch.Wait wait = waiting()) {
      bind(statement, parameters);
      return statement.executeUpdate();
    }
  }

  private static void bind(PreparedStatement statement, String... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setString(i + 1, values[i]);
    }
  }

  /** Runs a query whose result is small. */
  public <T> List<T> query(String sql, RowReader<T> reader, String... parameters)
      throws SQLException {
    return first(0, sql, reader, parameters);
  }

  /**
   * The first rows of a query.
   *
   * @param limit 0 for all
   */
  public <T> List<T> first(int limit, String sql, RowReader<T> reader, String... parameters)
      throws SQLException {
    if (parameters.length == 0) {
      try (Statement statement = statement();
          Cancellation.Registration cancelling = watch(statement);
          Watch.Wait wait = waiting()) {
        statement.setMaxRows(limit);
        return RowReader.readAll(statement.executeQuery(sql), reader);
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(sql);
        Cancellation.Registration cancelling = watch(statement);
        Watch.Wait wait = waiting()) {
      bind(statement, parameters);
      statement.setMaxRows(limit);
      return RowReader.readAll(statement.executeQuery(), reader);
    }
  }

  /** The first value of a query's first row; 0 for NULL. */
  public long number(String sql, String... parameters) throws SQLException {
    return query(sql, row -> row.getLong(1), parameters).get(0);
  }

  /** The first value of a query's first row; empty for NULL. */
  public String text(String sql) throws SQLException {
    return query(sql, row -> requireNonNullElse(row.getString(1), "")).get(0);
  }

  /** Drops the connection without waiting for what the server is still sending. */
  public void abort() {
    aborted = true;
    if (watch != null && database.watching() == JdbcDatabase.Watching.SOCKETS) {
      if (database.context().cancellation().isCancelled()) {
        watch.abandon();
      } else {
        watch.cut();
      }
    }
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      // Closing is then the only way, and the owner does that.
    }
  }

  /** Rolls back, since some drivers commit on closing. */
  @Override
  public void close() {
    try (watch;
        Watch.Wait wait = waiting();
        connection) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      // A server discards the transaction of a connection that is gone.
    }
  }
}
