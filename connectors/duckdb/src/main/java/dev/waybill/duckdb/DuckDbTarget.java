package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.FilePublisher;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.PartKeeper;
import dev.waybill.api.legacy.SqlRunner;
import dev.waybill.api.legacy.ViewHolder;
import dev.waybill.api.source.View;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbFile;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.WideComparisons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A DuckDB file as a target. The load holds the file from start to end. */
public final class DuckDbTarget implements PartKeeper, SqlRunner, ViewHolder, FilePublisher {
  private final Path file;
  private final DuckDb duckDb;
  private @Nullable String catalog;
  private boolean removeFile;
  private final DuckDbCatalog contents;

  /** Opens the file if it exists; read-only for a dry run, which then keeps no reader out. */
  public DuckDbTarget(Path file, boolean writable, LoadContext context) {
    this.file = file;
    duckDb = DuckDb.of(context);
    contents = new DuckDbCatalog(file.toString());
    if (Files.exists(file)) {
      catalog =
          writable
              ? DuckDbFile.attachForWriting(file, duckDb)
              : DuckDbFile.attachForReading(file, duckDb);
      contents.read(catalog, duckDb);
      if (writable) {
        WideComparisons.avoidInChecks(catalog, duckDb);
      }
    }
  }

  /** The name of the attached database, or null while the file does not exist. */
  public @Nullable String catalog() {
    return catalog;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return contents.describe(name);
  }

  @Override
  public TablePlan plan(TableRequest request) {
    return contents.plan(request, duckDb.context().timeZone());
  }

  @Override
  public OldTransaction begin() {
    return new DuckDbTransaction(duckDb, attached(), file, () -> removeFile = false);
  }

  @Override
  public KeptParts claim(TableName table) {
    return new DuckDbFileParts(duckDb, file, parts(table), () -> removeFile = false);
  }

  @Override
  public void discardParts(OldTransaction transaction, List<TableName> tables) {
    if (DuckDbKeptParts.mayBeIn(contents)) {
      DuckDb connection = ((DuckDbTransaction) transaction).connection();
      tables.forEach(table -> parts(table).discard(connection));
    }
  }

  private DuckDbKeptParts parts(TableName table) {
    return new DuckDbKeptParts(attached(), contents, table, DuckDbKeptParts.Delivery.RENAME);
  }

  /** Makes the file if it is missing, and returns its catalog's name. */
  private String attached() {
    if (catalog == null) {
      // Another process may have made the file since we looked.
      removeFile = !Files.exists(file);
      catalog = DuckDbFile.attachForWriting(file, duckDb);
      removeFile &=
          duckDb.queryLong(
                  "SELECT count(*) FROM duckdb_tables() WHERE database_name = "
                      + DuckDbSql.literal(catalog))
              == 0;
    }
    return catalog;
  }

  @Override
  public void execute(OldTransaction transaction, String statement) {
    DuckDb connection = ((DuckDbTransaction) transaction).connection();
    connection.execute("USE " + DuckDbSql.identifier(requireNonNull(catalog)));
    WideComparisons.avoidInChecks(catalog, connection);
    WideComparisons.avoidIn(statement, connection);
    connection.execute(statement);
  }

  @Override
  public void addView(OldTransaction transaction, TableName name, View view, Mode mode) {
    contents.requireRoomForView(name, mode);
    ((DuckDbTransaction) transaction).addView(name, view);
  }

  @Override
  public Publication.@Nullable Kind kindOf(TableName name) {
    return contents.kindOf(name);
  }

  @Override
  public long rowsOf(TableName name) {
    String attached = requireNonNull(catalog);
    // Reading a view over a store would take an extension.
    long overStores =
        duckDb.queryLong(
            "SELECT count(*) FROM duckdb_views() WHERE database_name = %s AND lower(view_name) = lower(%s) AND contains(sql, '://')"
                .formatted(DuckDbSql.literal(attached), DuckDbSql.literal(name.name())));
    return overStores > 0
        ? OldStage.UNKNOWN
        : DuckDbPublishing.rowsOf(DuckDbSql.table(attached, name), duckDb);
  }

  @Override
  public String identity() {
    return DuckDbFile.realPath(file).toString();
  }

  @Override
  public void publish(OldTransaction transaction, Publication publication) {
    new DuckDbPublishing(((DuckDbTransaction) transaction).connection(), requireNonNull(catalog))
        .publish(publication);
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    if (catalog == null && loadId == null) {
      DuckDbFile.requireExists(file);
    }
    return catalog == null ? List.of() : history(catalog).waybills(loadId, limit, duckDb);
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return catalog == null ? null : history(catalog).state(table, duckDb);
  }

  @Override
  public void record(OldTransaction transaction, HistoryEntry entry) {
    DuckDbHistory history = history(requireNonNull(catalog));
    DuckDb connection = ((DuckDbTransaction) transaction).connection();
    history.definition().forEach(connection::execute);
    history.record(entry, connection);
  }

  private DuckDbHistory history(String attached) {
    return new DuckDbHistory(attached, contents);
  }

  @Override
  public void close() {
    if (catalog == null) {
      return;
    }
    try {
      // While the lock is held, so that it cannot hit another load's file.
      if (removeFile) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      // Windows keeps an open file. It is an empty database.
    }
    try {
      duckDb.executeUncancelled("USE memory; DETACH " + DuckDbSql.identifier(catalog));
    } catch (LoadException e) {
      // The checkpoint failed. What was committed is in the log, which the next open replays.
    }
  }
}
