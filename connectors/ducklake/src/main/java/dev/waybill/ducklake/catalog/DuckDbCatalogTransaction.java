package dev.waybill.ducklake.catalog;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.net.WaitNotice;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.api.type.Column;
import dev.waybill.files.disk.DuckDbLog;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** A catalog in a DuckDB file, which is attached, and so locked, only while this is open. */
final class DuckDbCatalogTransaction implements CatalogTransaction {

  // A file's lock belongs to the whole process, so its threads take turns here.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final DuckDb connection;
  private final String database;
  private final boolean writable;
  private boolean ended;

  private DuckDbCatalogTransaction(Path file, boolean writable, DuckDb instance) {
    this.file = file;
    this.writable = writable;
    database =
        writable
            ? DuckDbFile.attachForWriting(file, instance)
            : DuckDbFile.attachForReading(file, instance);
    connection = instance.duplicate();
    // With no checkpoint inside COMMIT, a failed COMMIT has published nothing.
    connection.executeUncancelled(
        "USE %s; SET SESSION TimeZone = 'UTC'; SET checkpoint_threshold = '1000TB'; BEGIN"
            .formatted(identifier(database)));
  }

  static CatalogTransaction open(Path file, boolean writable, DuckDb instance) {
    Attempts attempts =
        RetryPolicy.lock(writable ? CatalogAddress.COMMIT_PATIENCE : CatalogAddress.READ_PATIENCE)
            .begin(instance.context().cancellation());
    WaitNotice notice = new WaitNotice("the lake's catalog");
    while (true) {
      try (DuckDb connection = instance.duplicate()) {
        if (!HELD.add(file)) {
          throw new LoadException(
              ErrorCode.TARGET_LOCKED, file + " is locked by another load; wait until that ends");
        }
        try {
          return new DuckDbCatalogTransaction(file, writable, connection);
        } catch (RuntimeException e) {
          HELD.remove(file);
          throw e;
        }
      } catch (LoadException e) {
        if (e.code() != ErrorCode.TARGET_LOCKED
            || !attempts.again(notice, String.valueOf(e.getMessage()))) {
          throw e;
        }
      }
    }
  }

  @Override
  public CatalogDialect dialect() {
    return CatalogDialect.DUCKDB;
  }

  @Override
  public <T> List<T> select(String sql, RowReader<T> reader) {
    try {
      return connection.query(sql, reader);
    } catch (LoadException e) {
      throw failure(e);
    }
  }

  @Override
  public void execute(String sql) {
    try {
      connection.executeUncancelled(sql);
    } catch (LoadException e) {
      throw failure(e);
    }
  }

  private LoadException failure(LoadException cause) {
    return Set.of(ErrorCode.CANCELLED, ErrorCode.DISK_FULL, ErrorCode.OUT_OF_MEMORY)
            .contains(cause.code())
        ? cause
        : new LoadException(
            writable ? ErrorCode.TARGET_FAILED : ErrorCode.SOURCE_FAILED,
            "the lake's catalog %s failed: %s".formatted(file, cause.getMessage()),
            cause);
  }

  @Override
  public void commit() {
    DuckDbLog.protect(file);
    ended = true;
    try {
      connection.executeUncancelled("COMMIT");
    } catch (LoadException e) {
      throw String.valueOf(e.getCause()).contains("Failed to commit")
          ? failure(e)
          : new LoadException(ErrorCode.COMMIT_UNKNOWN, e.getMessage(), e);
    }
  }

  @Override
  public void copyTo(String copy, String table, List<Column> columns, String condition) {
    if (writable) {
      // A transaction writes to one database only.
      TextCopy.run(this, copy, table, columns, condition, DuckDb.of(connection.context()));
      return;
    }
    execute(
        "CREATE TABLE %s AS SELECT %s FROM %s WHERE %s"
            .formatted(
                copy,
                IntStream.range(0, columns.size())
                    .mapToObj(i -> identifier(columns.get(i).name()) + " AS c" + i)
                    .collect(joining(", ")),
                identifier(table),
                condition));
  }

  @Override
  public void close() {
    try (connection) {
      if (!ended) {
        // A reader's commit keeps its copies.
        connection.executeUncancelled(writable ? "ROLLBACK" : "COMMIT");
      }
      connection.executeUncancelled("USE memory; DETACH " + identifier(database));
    } catch (LoadException e) {
      // What was committed is in the log, which the next open replays.
    } finally {
      HELD.remove(file);
    }
  }
}
