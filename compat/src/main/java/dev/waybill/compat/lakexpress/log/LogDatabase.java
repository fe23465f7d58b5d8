package dev.waybill.compat.lakexpress.log;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.compat.Urls;
import dev.waybill.compat.lakexpress.credentials.CredentialsEntry;
import dev.waybill.compat.lakexpress.credentials.PublishTarget;
import dev.waybill.compat.lakexpress.credentials.Server;
import dev.waybill.compat.lakexpress.credentials.ServerDialect;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.postgresql.CatalogConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The connection to the log database. Threads take turns. */
public final class LogDatabase implements AutoCloseable {
  /** Makes a value of a result's current row. */
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Every statement is small, so a longer silence is a stall. */
  private static final int TIMEOUT_MILLIS = 120_000;

  /** Unused for PostgreSQL, whose connector opens the connection. */
  private final String url;

  private final Properties properties = new Properties();
  private final Location location;
  private @Nullable Connection connection;
  private @Nullable CatalogConnection postgres;

  public LogDatabase(CredentialsEntry entry) {
    Server server = Server.of(entry);
    if (entry.type().matches("sqlite|duckdb")) {
      location = Location.of(entry.type() + ":" + PublishTarget.file(entry));
      url = "jdbc:" + location.text();
      if (entry.type().equals("duckdb")) {
        properties.setProperty("autoinstall_known_extensions", "false");
      }
    } else if (server == null || server.dialect() == ServerDialect.ORACLE) {
      throw entry.unsupported("a log database", "postgres, mssql, mysql, sqlite or duckdb");
    } else {
      ServerUrl parts = server.url();
      location = Location.of(server.location());
      properties.putAll(parts.parameters());
      Optional.ofNullable(parts.user()).ifPresent(user -> properties.put("user", user));
      Optional.ofNullable(parts.password()).ifPresent(text -> properties.put("password", text));
      if (server.dialect() == ServerDialect.SQLSERVER) {
        properties.put("databaseName", parts.database());
        url = "jdbc:sqlserver://" + parts.hosts();
      } else {
        url = "jdbc:mariadb://%s/%s".formatted(parts.hosts(), Urls.encode(parts.database()));
      }
    }
  }

  /** Whether a target is this very DuckDB file, which two parts of one process must not open. */
  public boolean isFileOf(PublishTarget target) {
    return location.scheme().equals("duckdb")
        && target.location().replaceFirst("^ducklake:", "").equals(location.text());
  }

  /** Creates a table if it is missing. {@code TEXT} is text of any length. */
  void create(String table, String columns) {
    update(
        location.scheme().equals("sqlserver")
            ? "IF OBJECT_ID('%1$s') IS NULL CREATE TABLE %1$s (%2$s)"
                .formatted(table, columns.replace("TEXT", "NVARCHAR(MAX)"))
            : "CREATE TABLE IF NOT EXISTS %s (%s)%s"
                .formatted(
                    table,
                    columns,
                    location.scheme().equals("mysql")
                        ? " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
                        : ""));
  }

  /** Returns the number of rows that it changed. */
  synchronized int update(String sql, Object... values) {
    try (PreparedStatement statement = prepare(sql, values)) {
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  synchronized <T> List<T> query(Row<T> reader, String sql, Object... values) {
    try (PreparedStatement statement = prepare(sql, values);
        ResultSet result = statement.executeQuery()) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Commits all of some changes, or none. */
  public synchronized void atomically(Runnable changes) {
    try {
      Connection open = connection();
      open.setAutoCommit(false);
      try {
        changes.run();
        open.commit();
      } catch (RuntimeException e) {
        open.rollback();
        throw e;
      } finally {
        open.setAutoCommit(true);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  /** A server may have dropped the connection while a large table was exported. */
  private Connection connection() throws SQLException {
    if (connection == null || (connection.getAutoCommit() && !connection.isValid(10))) {
      close();
      connection = connect();
      if (!location.scheme().matches("sqlite|duckdb")) {
        connection.setNetworkTimeout(Runnable::run, TIMEOUT_MILLIS);
      }
    }
    return connection;
  }

  private Connection connect() throws SQLException {
    if (!isPostgres()) {
      return DriverManager.getConnection(url, properties);
    }
    try {
      // The log also records a run that was cancelled, so it does not share the run's cancellation.
      postgres = new CatalogConnection(location, new Cancellation());
      return postgres.jdbc();
    } catch (LoadException e) {
      throw Exit.LOG_FAILED.because("the log database failed: " + e.getMessage());
    }
  }

  private boolean isPostgres() {
    return location.scheme().equals("postgresql");
  }

  /** Creates the log's tables, unless a subscriber that lacks them would stop at their rows. */
  void createUnpublished(Runnable creation) {
    if (!isPostgres()) {
      creation.run();
      return;
    }
    atomically(
        () -> {
          creation.run();
          refusePublished();
        });
  }

  private void refusePublished() {
    List<String> publications =
        query(
            row -> row.getString(1),
            "SELECT pubname FROM pg_publication_tables WHERE schemaname = current_schema AND tablename = '_waybill_lx_format'");
    if (!publications.isEmpty()) {
      throw Exit.CONFIGURATION.because(
          "the publication %s of %s would carry the log's tables, and stop its subscribers; keep the log in another database, or in an SQLite file"
              .formatted(Texts.quote(publications.get(0)), location));
    }
  }

  private Exit.Failure failure(SQLException cause) {
    return Exit.LOG_FAILED.because(
        "the log database %s failed: %s; check its entry, and that its user may create and change tables"
            .formatted(
                location,
                location.redact(
                    String.valueOf(cause.getMessage()).lines().findFirst().orElse(""))));
  }

  @Override
  public synchronized void close() {
    try {
      if (postgres != null) {
        postgres.close();
      } else if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      // All changes are committed.
    }
    connection = null;
    postgres = null;
  }

  @Override
  public String toString() {
    return location.toString();
  }
}
