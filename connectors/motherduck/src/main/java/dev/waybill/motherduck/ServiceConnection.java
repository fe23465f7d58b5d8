package dev.waybill.motherduck;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.duckdb.SqlConnection;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection to the service, by either route. It runs one statement at a time. */
final class ServiceConnection implements SqlConnection, AutoCloseable {
  private interface Work<T> {
    T run(Statement statement) throws SQLException;
  }

  private final Connection connection;
  private final ServiceErrors errors;
  private final Cancellation cancellation;

  ServiceConnection(Connection connection, ServiceErrors errors, Cancellation cancellation) {
    this.connection = connection;
    this.errors = errors;
    this.cancellation = cancellation;
  }

  /** The same connection, for what must not be interrupted: committing and tidying up. */
  ServiceConnection uncancellable() {
    return new ServiceConnection(connection, errors, new Cancellation());
  }

  /** Always -1: rows are counted by a query, which both routes answer alike. */
  @Override
  public long execute(String sql) {
    run(statement -> statement.execute(sql));
    return -1;
  }

  @Override
  public <T> List<T> query(String sql, RowReader<T> reader) {
    return run(
        statement -> {
          try (ResultSet result = statement.executeQuery(sql)) {
            return reader.readAll(result);
          }
        });
  }

  void rollBack() {
    try {
      uncancellable().execute("ROLLBACK");
    } catch (LoadException e) {
      // The connection is lost, and the transaction with it.
    }
  }

  long count(String rows) {
    return queryLong("SELECT count(*) FROM " + rows);
  }

  String queryText(String sql) {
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
    try (Statement statement = connection.createStatement();
        Cancellation.Registration registration = cancellation.onCancel(() -> cancel(statement))) {
      // Braces are DuckDB's, not JDBC's.
      statement.setEscapeProcessing(false);
      return work.run(statement);
    } catch (SQLException e) {
      cancellation.throwIfCancelled();
      throw errors.ofStatement(e);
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
    try {
      connection.close();
    } catch (SQLException e) {
      // The service rolls back what a lost connection leaves open.
    }
  }
}
