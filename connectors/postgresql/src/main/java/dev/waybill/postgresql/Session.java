package dev.waybill.postgresql;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/**
 * One connection, with every setting pinned that could change a value. Statements commit by
 * themselves unless a {@code BEGIN} was run. One thread at a time, but any may {@link #abort}.
 */
final class Session implements AutoCloseable {
  /** Reads the current row of a result. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  // Notices are off because the driver reads nothing during a COPY: a trigger that raised one for
  // each row would fill the socket and stall both sides.
  private static final String SETTINGS =
      """
      SET standard_conforming_strings = on; SET DateStyle = 'ISO, MDY';
      SET IntervalStyle = postgres; SET extra_float_digits = 3; SET bytea_output = hex;
      SET array_nulls = on; SET xmloption = content; SET client_min_messages = error;
      SET default_transaction_isolation = 'read committed';
      SET idle_in_transaction_session_timeout = 0; SET TIME ZONE\s""";
  private static final int OLDEST_VERSION = 13;

  private final Connection connection;
  private final PGConnection extensions;

  private Session(Connection connection) throws SQLException {
    this.connection = connection;
    this.extensions = connection.unwrap(PGConnection.class);
  }

  static Session open(ConnectionSettings settings, ZoneId timeZone) {
    return open(settings, timeZone, "", Duration.ZERO);
  }

  /**
   * Opens a session whose settings follow some statements. After a {@code BEGIN} they last as long
   * as the transaction, and so hold behind a pooler too.
   *
   * @param opening statements, each with its semicolon
   * @param patience how long to wait for their answer; zero for no limit
   */
  static Session open(
      ConnectionSettings settings, ZoneId timeZone, String opening, Duration patience) {
    try {
      Session session = new Session(settings.connect());
      try {
        int usual = session.connection.getNetworkTimeout();
        session.connection.setNetworkTimeout(
            Runnable::run, patience.isZero() ? usual : (int) patience.toMillis());
        session.prepare(settings, timeZone, opening);
        session.connection.setNetworkTimeout(Runnable::run, usual);
        return session;
      } catch (SQLException | RuntimeException e) {
        session.close();
        throw e;
      }
    } catch (SQLException e) {
      throw ServerErrors.ofConnecting(settings, e);
    }
  }

  private void prepare(ConnectionSettings settings, ZoneId timeZone, String opening)
      throws SQLException {
    int version = version();
    if (version < OLDEST_VERSION) {
      throw new LoadException(
          ErrorCode.CONNECTION_FAILED,
          settings + " has version " + version + "; use " + OLDEST_VERSION + " or later");
    }
    // As a name, "+02:00" would mean two hours west.
    execute(
        opening
            + SETTINGS
            + (timeZone.normalized() instanceof ZoneOffset offset
                ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
                : Sql.literal(timeZone.getId()))
            + (version > OLDEST_VERSION ? "; SET idle_session_timeout = 0" : ""));
  }

  int version() throws SQLException {
    return connection.getMetaData().getDatabaseMajorVersion();
  }

  /** Runs one or more statements, and returns how many rows the first one changed. */
  long execute(String sql) throws SQLException {
    try (Statement statement = statement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader) throws SQLException {
    try (Statement statement = statement();
        ResultSet result = statement.executeQuery(sql)) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    }
  }

  /** The first column of a query, without its NULLs. */
  List<String> texts(String sql) throws SQLException {
    return query(sql, row -> Optional.ofNullable(row.getString(1))).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  boolean isTrue(String condition) throws SQLException {
    return query("SELECT " + condition, row -> row.getBoolean(1)).get(0);
  }

  private Statement statement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  CopyIn copyIn(String sql) throws SQLException {
    connection.clearWarnings();
    return extensions.getCopyAPI().copyIn(sql);
  }

  CopyOut copyOut(String query) throws SQLException {
    return extensions.getCopyAPI().copyOut("COPY (" + query + ") TO STDOUT (FORMAT binary)");
  }

  /** Runs a query for its columns as the server describes them, which JDBC tells only in part. */
  List<Field> describe(String query) throws SQLException {
    List<Field> described = new ArrayList<>();
    QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
    executor.execute(
        executor.createSimpleQuery(query),
        null,
        new ResultHandlerBase() {
          @Override
          public void handleResultRows(
              Query from, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
            described.addAll(List.of(fields));
          }

          @Override
          public void handleWarning(SQLWarning ignored) {}
        },
        0,
        0,
        QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_SUPPRESS_BEGIN);
    return described;
  }

  /** Asks the server to stop the running statement. */
  void cancel() throws SQLException {
    extensions.cancelQuery();
  }

  /** Stops the running statement and drops the connection, which frees a blocked thread. */
  void abort() {
    try {
      try {
        cancel();
      } finally {
        connection.abort(Runnable::run);
      }
    } catch (SQLException ignored) {
      // The connection is gone already.
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException ignored) {
      // The server rolls back whatever a lost connection left open.
    }
  }
}
