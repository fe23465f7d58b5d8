package dev.waybill.jdbc.lock;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Locks for a database that has no named ones. A lock is a row that is inserted and never
 * committed: another insert of the same key waits, until the holder's connection ends.
 */
public final class RowLocks implements NamedLocks {
  /** Gives the table of locks. */
  public interface Table {
    /** Creates it unless it is there, and returns its name for SQL. */
    String create(JdbcSession session) throws SQLException;
  }

  /** What follows the table's name in CREATE TABLE. */
  public static final String DEFINITION = "(lock_name VARCHAR(64) NOT NULL PRIMARY KEY)";

  private static final int ATTEMPT_SECONDS = 1;

  /** Drivers agree on no code for a wait that has timed out, but these are something else. */
  private static final Set<ErrorCode> FAILURES =
      EnumSet.of(
          ErrorCode.ACCESS_DENIED,
          ErrorCode.CONNECTION_FAILED,
          ErrorCode.DISK_FULL,
          ErrorCode.INVALID_SQL,
          ErrorCode.TARGET_LOCKED);

  private final JdbcDatabase database;
  private final Table table;
  private final Set<String> held = new HashSet<>();
  private @Nullable JdbcSession session;
  private String tableName = "";

  public RowLocks(JdbcDatabase database, Table table) {
    this.database = database;
    this.table = table;
  }

  @Override
  public boolean acquire(String name, Duration wait) throws SQLException {
    if (session == null) {
      session = database.open(JdbcDatabase.Access.WRITE);
      tableName = table.create(session);
      session.connection().setAutoCommit(false);
    }
    Attempts attempts = RetryPolicy.lock(wait).begin(database.context().cancellation());
    do {
      if (held.contains(name) || inserts(session, name)) {
        held.add(name);
        return true;
      }
    } while (attempts.again());
    return false;
  }

  private boolean inserts(JdbcSession holder, String name) throws SQLException {
    try (Statement statement = holder.statement();
        Cancellation.Registration watch = holder.watch(statement)) {
      statement.setQueryTimeout(ATTEMPT_SECONDS);
      statement.execute("INSERT INTO %s VALUES (%s)".formatted(tableName, database.literal(name)));
      return true;
    } catch (SQLException e) {
      if (FAILURES.contains(database.classify(e))) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
