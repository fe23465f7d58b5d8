package dev.waybill.jdbc.sqlite;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcDrivers;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.TransactionMark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** An SQLite file. */
public final class Sqlite extends JdbcDatabase {
  private static final int WAIT_FOR_LOCK_MILLIS = 5000;
  private static final String IN_MEMORY = ":memory:";
  private static final int OPEN_READ_ONLY = 0x1;
  private static final int OPEN_OR_CREATE = 0x2 | 0x4;

  /** The driver locks a connection for each call, so SQLite need not lock it again. */
  private static final int NO_MUTEX = 0x8000;

  private final Path file;

  public Sqlite(Location location, LoadContext context) {
    super(location, context);
    String path =
        (location.scheme().equals("jdbc") ? Location.of(location.afterScheme()) : location)
            .afterScheme()
            .replaceFirst("^//", "");
    if (path.isEmpty() || path.equals(IN_MEMORY)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s names no file; write it as sqlite:PATH".formatted(location));
    }
    file = Path.of(path).toAbsolutePath();
  }

  Path file() {
    return file;
  }

  @Override
  protected Connection connect(Access access) throws SQLException {
    boolean exists = Files.exists(file);
    if (!exists && access == Access.READ) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND, "cannot read %s: no such file".formatted(location()));
    }
    Properties settings = new Properties();
    settings.put("busy_timeout", String.valueOf(WAIT_FOR_LOCK_MILLIS));
    settings.put("jdbc.get_generated_keys", "false");
    int mode = access == Access.READ ? OPEN_READ_ONLY : OPEN_OR_CREATE;
    settings.put("open_mode", String.valueOf(mode | NO_MUTEX));
    if (access != Access.READ) {
      settings.put("foreign_keys", "true");
      settings.put("transaction_mode", "IMMEDIATE");
    }
    // As a URI, a question mark in the name stays a part of it.
    return exists || access == Access.WRITE
        ? connect(file.toUri().toString(), settings)
        : connect(IN_MEMORY, settings);
  }

  /** An empty database that ends with the connection. */
  Connection connectInMemory() throws SQLException {
    return connect(IN_MEMORY, new Properties());
  }

  private static Connection connect(String name, Properties settings) throws SQLException {
    return JdbcDrivers.connect(
        "org.sqlite.JDBC", "org.xerial:sqlite-jdbc", "jdbc:sqlite:" + name, settings);
  }

  @Override
  protected Watching watching() {
    return Watching.NONE;
  }

  /**
   * Deferring lets tables that refer to each other be loaded in any order. It is a mark too, since
   * SQLite switches it off at each commit and rollback.
   */
  @Override
  protected TransactionMark mark(JdbcSession session) throws SQLException {
    session.execute("PRAGMA defer_foreign_keys = ON");
    return TransactionMark.ofValue(session, "PRAGMA defer_foreign_keys");
  }

  @Override
  public @Nullable ErrorCode classify(SQLException failure) {
    return switch (failure.getErrorCode() & 0xFF) {
      case 1 -> ErrorCode.INVALID_SQL;
      case 3, 8, 23 -> ErrorCode.ACCESS_DENIED;
      case 5, 6 -> ErrorCode.TARGET_LOCKED;
      case 11, 26 -> ErrorCode.MALFORMED_INPUT;
      case 13 -> ErrorCode.DISK_FULL;
      case 18, 20 -> ErrorCode.VALUE_REFUSED;
      case 19 -> ErrorCode.CONSTRAINT_VIOLATED;
      default -> null;
    };
  }
}
