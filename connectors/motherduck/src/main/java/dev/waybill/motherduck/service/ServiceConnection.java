package dev.waybill.motherduck.service;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.net.StalledException;
import dev.waybill.api.net.Watch;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.SqlConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A connection to the service, by either route. It runs one statement at a time. */
public final class ServiceConnection implements SqlConnection, AutoCloseable {
  private interface Work<T> {
    T run(Statement statement) throws SQLException;
  }

  private final Connection connection;
  private final ServiceErrors errors;
  private final Cancellation cancellation;
  private final Watch watch;

  /** Set once a statement has been given up, which may hold the connection for good. */
  private final AtomicBoolean lost;

  private ServiceConnection(
      Connection connection,
      ServiceErrors errors,
      Cancellation cancellation,
      Watch watch,
      AtomicBoolean lost) {
    this.connection = connection;
    this.errors = errors;
    this.cancellation = cancellation;
    this.watch = watch;
    this.lost = lost;
  }

  public static ServiceConnection open(
      ServiceAddress address,
      Watch.Connecting<Connection, SQLException> service,
      ServiceErrors errors,
      Cancellation cancellation) {
    Ping ping = new Ping(service, address.host() == null, cancellation);
    Watch watch = new Watch(address.toString(), cancellation, ping);
    try {
      Connection connection = watch.<Connection, SQLException>call(() -> watch.connect(service));
      ping.connected();
      return new ServiceConnection(connection, errors, cancellation, watch, new AtomicBoolean());
    } catch (SQLException e) {
      watch.close();
      cancellation.throwIfCancelled();
      throw errors.ofConnecting(e);
    } catch (StalledException e) {
      watch.close();
      cancellation.throwIfCancelled();
      throw errors.ofStall(e.getMessage());
    } catch (RuntimeException e) {
      watch.close();
      throw e;
    }
  }

  /**
   * The same connection, for committing and tidying up, which a cancellation stops only if the
   * service is silent.
   */
  public ServiceConnection uncancellable() {
    return new ServiceConnection(connection, errors, new Cancellation(), watch, lost);
  }

  /** Always -1: rows are counted by a query, which both routes answer alike. */
  @Override
  public long execute(String sql) {
    run(statement -> statement.execute(sql));
    return -1;
  }

  @Override
  public boolean countsChanges() {
    return false;
  }

  @Override
  public <T> List<T> query(String sql, RowReader<T> reader) {
    return run(statement -> RowReader.readAll(statement.executeQuery(sql), reader));
  }

  public void rollBack() {
    try {
      uncancellable().execute("ROLLBACK");
    } catch (LoadException e) {
      // The connection is lost, and the transaction with it.
    }
  }

  public long count(String rows) {
    return queryLong("SELECT count(*) FROM " + rows);
  }

  public String queryText(String sql) {
    return query(sql, row -> row.getString(1)).get(0);
  }

  /** The name as the service spells it, or null if no such database is attached. */
  @Nullable String findDatabase(String name) {
    return query("SELECT database_name FROM duckdb_databases()", row -> row.getString(1)).stream()
        .filter(other -> UniqueNames.fold(other).equals(UniqueNames.fold(name)))
        .findFirst()
        .orElse(null);
  }

  private <T> T run(Work<T> work) {
    cancellation.throwIfCancelled();
    if (lost.get()) {
      throw errors.ofStall(watch.stall());
    }
    try {
      return watch.<T, SQLException>call(() -> runUnwatched(work));
    } catch (SQLException e) {
      cancellation.throwIfCancelled();
      throw watch.stall() == null ? errors.ofStatement(e) : errors.ofStall(watch.stall());
    } catch (StalledException e) {
      lost.set(true);
      cancellation.throwIfCancelled();
      throw errors.ofStall(e.getMessage());
    }
  }

  private <T> T runUnwatched(Work<T> work) throws SQLException {
    try (Statement statement = connection.createStatement();
        Cancellation.Registration registration = cancellation.onCancel(() -> cancel(statement))) {
      // Braces are DuckDB's, not JDBC's.
      statement.setEscapeProcessing(false);
      return work.run(statement);
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      // It has ended by itself.
    }
  }

  @Override
  public void close() {
    try (watch) {
      if (lost.get()) {
        // Closing waits for the statement, which may never end.
        Threads.named("close").newThread(this::disconnect).start();
      } else {
        watch.call(this::disconnect);
      }
    } catch (StalledException e) {
      // It goes on closing by itself.
    }
  }

  private boolean disconnect() {
    try {
      connection.close();
      return true;
    } catch (SQLException e) {
      // The service rolls back what a lost connection leaves open.
      return false;
    }
  }
}
