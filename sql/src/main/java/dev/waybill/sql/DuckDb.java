package dev.waybill.sql;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.type.DataType;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.QueryProgress;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the DuckDB that a load embeds. It runs one statement at a time, ends it when the
 * load is cancelled, and reports failures as {@link LoadException}.
 */
public final class DuckDb implements SqlConnection, AutoCloseable {
  /** The rest of {@code --memory} is for batches on their way in or out. */
  private static final double SHARE_OF_MEMORY = 0.75;

  /** For each column and thread of an ordered write, out of a quarter of DuckDB's memory. */
  private static final long MEMORY_FOR_ORDERED_COLUMN = 4 << 20;

  private static final long RESTING_MEMORY = 16 << 20;

  private final DuckDBConnection connection;
  private final LoadContext context;
  // DuckDB passes on only the text of a failure in Java code that it called.
  private final FirstFailure callbackFailure = new FirstFailure();
  private volatile @Nullable DuckDBPreparedStatement running;

  private DuckDb(DuckDBConnection connection, LoadContext context) {
    this.connection = connection;
    this.context = context;
  }

  /** Starts an in-memory instance, to which files are then attached. */
  static DuckDb start(LoadContext context) {
    Properties settings = new Properties();

    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("threads", Integer.toString(context.jobs()));
    settings.setProperty("memory_limit", memoryLimit(context) + "B");
    settings.setProperty("temp_directory", context.scratch().get().resolve("duckdb").toString());
    // Its background writers can deadlock with a COPY that is cancelled or fails.
    settings.setProperty("async_threads", "0");
    // A load reads each file once.
    settings.setProperty("enable_external_file_cache", "false");
    try {
      DuckDb duckDb =
          new DuckDb(
              (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings), context);
      // The default calendar follows the machine's locale.
      duckDb.execute(
          "SET GLOBAL TimeZone = %s; SET GLOBAL Calendar = 'gregorian'"
              .formatted(DuckDbSql.literal(zoneName(context.timeZone()))));
      return duckDb;
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  /** The bytes that DuckDB may hold in memory. */
  public static long memoryLimit(LoadContext context) {
    return (long) (context.memory() * SHARE_OF_MEMORY);
  }

  private static String zoneName(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return zone.getId();
    }
    if (offset.getTotalSeconds() == 0) {
      return "UTC";
    }
    if (offset.getTotalSeconds() % 3600 != 0) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--time-zone %s is not a whole number of hours from UTC; name the zone, such as Asia/Kolkata"
              .formatted(zone));
    }
    // The sign of an Etc/GMT zone is the opposite of its offset's.
    return String.format(Locale.ROOT, "Etc/GMT%+d", -offset.getTotalSeconds() / 3600);
  }

  /** Another connection to the same instance, with its own transaction and temporary objects. */
  public DuckDb duplicate() {
    try {
      return new DuckDb(connection.duplicate(), context);
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  public LoadContext context() {
    return context;
  }

  /** Runs statements. Returns the rows that the last one changed, or -1. */
  @Override
  public long execute(String sql) {
    return run(statement -> statement.execute(sql) ? -1 : statement.getLargeUpdateCount());
  }

  /** Runs a statement that must not be interrupted, such as COMMIT or a step of tidying up. */
  public void executeUncancelled(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  /** Limits what the instance spills to scratch space. False if it has spilled more already. */
  boolean limitSpill(long bytes) {
    try {
      executeUncancelled("SET max_temp_directory_size = '" + bytes + "B'");
      return true;
    } catch (LoadException e) {
      return false;
    }
  }

  @Override
  public <T> List<T> query(String sql, RowReader<T> reader) {
    return run(statement -> RowReader.readAll(statement.executeQuery(sql), reader));
  }

  /** Reads the type that DuckDB reports for a column. */
  public static DataType parseType(String column, String typeName) {
    try {
      return DataType.parse(typeName);
    } catch (IllegalArgumentException e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "column %s has the type %s, which cannot be loaded; cast it to another"
              .formatted(Texts.quote(column), typeName),
          e);
    }
  }

  /**
   * Frees this connection's statements from keeping the order of rows, until closed. Keeping it
   * costs copies, and leaves a wide table to one thread while the caller's spins.
   */
  public AutoCloseable inAnyOrder() {
    execute("SET SESSION preserve_insertion_order = false");
    return () -> {
      try {
        executeUncancelled("RESET SESSION preserve_insertion_order");
      } catch (LoadException e) {
        // Its transaction has failed, and the load with it.
      }
    };
  }

  /**
   * Whether DuckDB leaves a write of this many columns to one thread if it must keep their order.
   */
  public boolean keepsOrderOnOneThread(int columns) {
    return columns * MEMORY_FOR_ORDERED_COLUMN > memoryLimit(context) / 4;
  }

  /**
   * Has all statements run on their callers' threads, until closed. A caller spins while another
   * thread does its statement's only task, and DuckDB copies rows twice more for that.
   */
  public AutoCloseable onCallersThread() {
    // This connection's transaction may have failed by the end.
    DuckDb other = duplicate();
    long threads = other.queryLong("SELECT current_setting('threads')");
    other.executeUncancelled("SET GLOBAL threads = 1");
    return () -> {
      try (other) {
        other.executeUncancelled("SET GLOBAL threads = " + threads);
      }
    };
  }

  /**
   * Has the instance spill what it holds beyond a little, until closed, so that another may run.
   */
  public AutoCloseable resting() {
    String limit = "SET GLOBAL memory_limit = '%sB'";
    try {
      executeUncancelled(limit.formatted(RESTING_MEMORY));
    } catch (LoadException e) {
      // What cannot be spilled stays in memory.
    }
    return () -> executeUncancelled(limit.formatted(memoryLimit(context)));
  }

  /** Makes {@link #progress} work, at a small cost to each statement. */
  public void trackProgress() {
    execute(
        "SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0");
  }

  /** How much of the running statement is done, from 0 to 1, if known. Any thread may ask. */
  public OptionalDouble progress() {
    DuckDBPreparedStatement statement = running;
    try {
      QueryProgress progress = statement == null ? null : statement.getQueryProgress();
      return progress == null || progress.getPercentage() < 0
          ? OptionalDouble.empty()
          : OptionalDouble.of(progress.getPercentage() / 100);
    } catch (SQLException e) {
      return OptionalDouble.empty();
    }
  }

  private interface Work<T> {
    T run(Statement statement) throws SQLException;
  }

  private <T> T run(Work<T> work) {
    context.cancellation().throwIfCancelled();
    try (Statement statement = connection.createStatement();
        Cancellation.Registration registration = watch(statement)) {
      T result = work.run(statement);
      callbackFailure.rethrow();
      return result;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Makes a statement the one that is cancelled and asked for progress. */
  Cancellation.Registration watch(Statement statement) {
    running = (DuckDBPreparedStatement) statement;
    Cancellation.Registration registration =
        context
            .cancellation()
            .onCancel(
                () -> {
                  try {
                    statement.cancel();
                  } catch (SQLException e) {
                    // It has ended by itself.
                  }
                });
    return () -> {
      running = null;
      registration.close();
    };
  }

  /** The true cause of a failed statement. Throws it if it is no {@link LoadException}. */
  LoadException failure(Exception reported) {
    callbackFailure.rethrow();
    context.cancellation().throwIfCancelled();
    if (context.budget().limit() != ScratchBudget.UNLIMITED
        && String.valueOf(reported.getMessage()).contains("max_temp_directory_size")) {
      return new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "the rows that do not fit in memory need more scratch space than --temp-limit leaves; raise it, or --memory",
          reported);
    }
    return DuckDbErrors.translate(reported);
  }

  FirstFailure callbackFailure() {
    return callbackFailure;
  }

  DuckDBConnection jdbc() {
    return connection;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  /** The first connection to a load's DuckDB, for planning. Other threads take a duplicate. */
  public static DuckDb of(LoadContext context) {
    return context.shared(
        DuckDb.class,
        DuckDb.class,
        () -> {
          DuckDb first = context.own(start(context));
          if (context.budget().limit() != ScratchBudget.UNLIMITED) {
            context.budget().leaveRestTo(context.own(first.duplicate())::limitSpill);
          }
          return first;
        });
  }
}
