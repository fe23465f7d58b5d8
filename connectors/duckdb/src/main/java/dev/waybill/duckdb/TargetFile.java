package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.duckdb.dialect.DuckDbCatalog;
import dev.waybill.files.disk.DuckDbLog;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbFile;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.WideComparisons;
import dev.waybill.sql.scan.WideRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A DuckDB file that a load holds from start to end. It is made when it is first written. */
final class TargetFile implements AutoCloseable {
  private final Path path;
  private final DuckDb duckDb;
  private final DuckDbCatalog contents;
  private final Set<TableName> resumedTables = new HashSet<>();
  private @Nullable String catalog;
  private @Nullable DuckDb transaction;
  private boolean removeAtEnd;

  /** Opens the file if it exists; read-only for a dry run, which then keeps no reader out. */
  TargetFile(Path path, boolean writable, DuckDb duckDb) {
    this.path = path;
    this.duckDb = duckDb;
    contents = new DuckDbCatalog(path.toString());
    if (Files.exists(path)) {
      catalog =
          writable
              ? DuckDbFile.attachForWriting(path, duckDb)
              : DuckDbFile.attachForReading(path, duckDb);
      contents.read(catalog, duckDb);
      if (writable) {
        WideComparisons.avoidInChecks(catalog, duckDb);
      }
    }
  }

  Path path() {
    return path;
  }

  /** The connection for reading, outside any transaction. */
  DuckDb duckDb() {
    return duckDb;
  }

  DuckDbCatalog contents() {
    return contents;
  }

  /** The {@linkplain DuckDbCatalog#key keys} of the tables whose splits this load keeps. */
  Set<TableName> resumedTables() {
    return resumedTables;
  }

  /** The name of the attached database, or null while the file does not exist. */
  @Nullable String catalog() {
    return catalog;
  }

  /** Makes the file if it is missing, and returns its catalog's name. */
  String attach() {
    if (catalog == null) {
      // Another process may have made the file since we looked.
      removeAtEnd = !Files.exists(path);
      catalog = DuckDbFile.attachForWriting(path, duckDb);
      removeAtEnd &=
          duckDb.queryLong(
                  "SELECT count(*) FROM duckdb_tables() WHERE database_name = "
                      + DuckDbSql.literal(catalog))
              == 0;
    }
    return catalog;
  }

  /** Opens the connection for a load's transaction, which the caller closes. */
  DuckDb connectForLoad() {
    attach();
    transaction = duckDb.duplicate();
    return transaction;
  }

  /** The connection of the latest load. */
  DuckDb transaction() {
    return requireNonNull(transaction);
  }

  void commit(DuckDb connection) {
    DuckDbLog.protect(path);
    if (WideRows.exceedLog(duckDb.context())) {
      skipLog(connection);
    }
    connection.executeUncancelled("COMMIT");
  }

  /**
   * Has COMMIT write a checkpoint in place of the log, however small DuckDB takes the rows to be.
   */
  static void skipLog(DuckDb connection) {
    connection.executeUncancelled(
        "SET checkpoint_threshold = '1B'; SET auto_checkpoint_skip_wal_threshold = 0");
  }

  /** Whether the file goes unless a commit keeps it, as this load has made it. */
  boolean isRemovedAtEnd() {
    return removeAtEnd;
  }

  /** Says that the file may hold committed rows, so that it stays although this load made it. */
  void keep() {
    removeAtEnd = false;
  }

  static void rollBackAndClose(DuckDb connection) {
    try {
      connection.close();
    } catch (LoadException e) {
      // Nothing uncommitted outlives the instance.
    }
  }

  @Override
  public void close() {
    if (catalog == null) {
      return;
    }
    try {
      // While the lock is held, so that it cannot hit another load's file.
      if (removeAtEnd) {
        Files.deleteIfExists(path);
      }
      if (transaction != null) {
        DuckDbLog.removeIfEmpty(path);
      }
    } catch (IOException | LoadException e) {
      // Windows keeps an open file. It is an empty database, or an empty log.
    }
    try {
      duckDb.executeUncancelled("USE memory; DETACH " + DuckDbSql.identifier(catalog));
    } catch (LoadException e) {
      // The checkpoint failed. What was committed is in the log, which the next open replays.
    }
  }
}
