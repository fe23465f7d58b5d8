package dev.waybill.ducklake.catalog;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.CatalogConnection;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.sqlite.SQLiteConfig;

/** A catalog in SQLite or PostgreSQL. */
final class JdbcCatalogTransaction implements CatalogTransaction {
  /** Waybill's writers queue at this lock. The snapshots' key decides against other writers. */
  private static final long COMMIT_LOCK = 0x5761_7962_696c_6c4cL;

  /** The table whose owner and grants a new one gets. */
  private static final String MODEL = "ducklake_data_file";

  private static final int SQLITE_BUSY = 5;
  private static final int SQLITE_CONSTRAINT = 19;

  private final Connection connection;
  private final AutoCloseable owner;
  private final CatalogDialect dialect;
  private final boolean writable;
  private final Location location;
  private final LoadContext context;

  private JdbcCatalogTransaction(
      Connection connection,
      AutoCloseable owner,
      CatalogDialect dialect,
      boolean writable,
      Location location,
      LoadContext context) {
    this.connection = connection;
    this.owner = owner;
    this.dialect = dialect;
    this.writable = writable;
    this.location = location;
    this.context = context;
  }

  private static long patience(boolean writable) {
    return (writable ? CatalogAddress.COMMIT_PATIENCE : CatalogAddress.READ_PATIENCE).toMillis();
  }

  static CatalogTransaction sqlite(
      Path file, boolean writable, Location location, LoadContext context) {

    try {
      SQLiteConfig config = new SQLiteConfig();
      // The driver's defaults are far below SQLite's own limits, and one waybill can exceed them.
      config.setPragma(SQLiteConfig.Pragma.LIMIT_SQL_LENGTH, Integer.toString(Integer.MAX_VALUE));
      config.setPragma(SQLiteConfig.Pragma.LIMIT_COLUMN, Integer.toString(Integer.MAX_VALUE));
      Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri());
      SqliteLockWait.install(
          connection, file, Duration.ofMillis(patience(writable)), context.cancellation());
      return new JdbcCatalogTransaction(
              connection, connection, CatalogDialect.SQLITE, writable, location, context)
          .begin(writable ? "BEGIN IMMEDIATE" : "BEGIN");
    } catch (SQLException e) {
      throw failure(e, CatalogDialect.SQLITE, writable, location);
    }
  }

  static CatalogTransaction postgres(
      Location server, boolean writable, Location location, LoadContext context) {
    boolean namesSchema = ServerUrl.parse(server).parameters().containsKey("currentSchema");
    CatalogConnection postgres =
        new CatalogConnection(
            server,
            context,
            (writable
                    ? "BEGIN ISOLATION LEVEL READ COMMITTED; "
                    : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ")
                + "SET LOCAL lock_timeout = %s; ".formatted(patience(writable))
                + (namesSchema ? "" : "SET LOCAL search_path = public; "));
    JdbcCatalogTransaction catalog =
        new JdbcCatalogTransaction(
            postgres.jdbc(), postgres, CatalogDialect.POSTGRESQL, writable, location, context);
    if (!writable) {
      return catalog;
    }
    try {
      postgres.requireHarmlessToCreate("ducklake_metadata");
    } catch (SQLException e) {
      catalog.close();
      throw failure(e, CatalogDialect.POSTGRESQL, true, location);
    } catch (LoadException e) {
      catalog.close();
      throw e;
    }
    return catalog.begin("SELECT pg_advisory_xact_lock(" + COMMIT_LOCK + ")");
  }

  private CatalogTransaction begin(String sql) {
    try {
      execute(sql);
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public CatalogDialect dialect() {
    return dialect;
  }

  @Override
  public <T> List<T> select(String sql, RowReader<T> reader) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return RowReader.readAll(statement.executeQuery(sql), reader);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void execute(String sql) {
    try {
      run(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  @Override
  public void commit() {
    try {
      run("COMMIT");
    } catch (SQLException e) {
      if (dialect == CatalogDialect.POSTGRESQL
          && String.valueOf(e.getSQLState()).matches("08.*|57P.*|null")) {
        throw new LoadException(ErrorCode.COMMIT_UNKNOWN, text(e), e);
      }
      throw failure(e);
    }
  }

  private RuntimeException failure(SQLException error) {
    if (dialect == CatalogDialect.SQLITE) {
      // A cancellation ends the wait for a lock.
      context.cancellation().throwIfCancelled();
    }
    return failure(error, dialect, writable, location);
  }

  private static RuntimeException failure(
      SQLException error, CatalogDialect dialect, boolean writable, Location location) {
    String state = String.valueOf(error.getSQLState());
    int sqliteCode = dialect == CatalogDialect.SQLITE ? error.getErrorCode() & 0xFF : 0;
    if (writable
        && (sqliteCode == SQLITE_CONSTRAINT || Set.of("23505", "40001", "40P01").contains(state))) {
      return new RaceLostException(error);
    }
    if (sqliteCode == SQLITE_BUSY || state.equals("55P03")) {
      return new LoadException(
          ErrorCode.TARGET_LOCKED,
          "the catalog of %s is locked by another program; close it there, or wait until that ends"
              .formatted(location),
          error);
    }
    ErrorCode other = writable ? ErrorCode.TARGET_FAILED : ErrorCode.SOURCE_FAILED;
    return new LoadException(
        state.equals("42501") ? ErrorCode.ACCESS_DENIED : other,
        "the catalog of %s failed: %s".formatted(location, text(error)),
        error);
  }

  private static String text(SQLException error) {
    return Texts.printable(String.valueOf(error.getMessage()).lines().findFirst().orElse(""));
  }

  @Override
  public void copyTo(String copy, String table, List<Column> columns, String condition) {
    TextCopy.run(this, copy, table, columns, condition, DuckDb.of(context));
  }

  @Override
  public void createTable(String name, String columns) {
    if (!hasTable(name)) {
      CatalogTransaction.super.createTable(name, columns);
      try {
        if (dialect == CatalogDialect.POSTGRESQL) {
          ((CatalogConnection) owner).shareLike(name, MODEL);
        }
      } catch (SQLException e) {
        throw failure(e);
      }
    }
  }

  @Override
  public boolean takesNewTables() {
    try {
      return dialect != CatalogDialect.POSTGRESQL
          || ((CatalogConnection) owner).canCreateLike(MODEL);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      owner.close();
    } catch (Exception e) {
      // The transaction ends with the connection either way.
    }
  }
}
