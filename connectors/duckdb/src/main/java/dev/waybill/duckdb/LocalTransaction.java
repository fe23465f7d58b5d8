package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.TablePlan;
import dev.waybill.duckdb.dialect.CatalogListings;
import dev.waybill.duckdb.dialect.DuckDbPublishing;
import dev.waybill.duckdb.dialect.DuckDbTransaction;
import dev.waybill.duckdb.migrate.DuckDbSchemaBuilder;
import dev.waybill.files.disk.DuckDbLog;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.WideComparisons;
import dev.waybill.sql.scan.WideRows;
import org.jspecify.annotations.Nullable;

/** A load into a DuckDB file: one transaction of DuckDB's own, which a crash rolls back. */
final class LocalTransaction extends DuckDbTransaction {
  private final TargetFile file;
  private final DuckDb connection;
  private final CatalogListings listings;
  private final @Nullable SchemaMigration migration;

  LocalTransaction(TargetFile file, DuckDb connection, @Nullable SchemaMigration migration) {
    super(connection, file.attach(), file.contents());
    this.migration = migration;
    this.file = file;
    this.connection = connection;
    listings = new CatalogListings(connection, file.attach());
  }

  @Override
  public void start() {
    // With no checkpoint inside COMMIT, a failed COMMIT has published nothing.
    connection.executeUncancelled("SET checkpoint_threshold = '1000TB'; BEGIN");
  }

  @Override
  protected LocalTable table(TablePlan plan) {
    return new LocalTable(connection, file.attach(), plan, listings);
  }

  @Override
  public void execute(String statement) {
    connection.execute("USE " + DuckDbSql.identifier(file.attach()));
    WideComparisons.avoidInChecks(file.attach(), connection);
    WideComparisons.avoidIn(statement, connection);
    connection.execute(statement);
  }

  @Override
  public SchemaBuilder schemaBuilder() {
    return new DuckDbSchemaBuilder(connection, file.attach(), requireNonNull(migration));
  }

  @Override
  public void publish(Publication publication) {
    new DuckDbPublishing(connection, file.attach()).publish(publication);
  }

  @Override
  public void prepareCommit() {
    DuckDbLog.protect(file.path());
    // A new file needs no log, as a failed COMMIT leaves no file at all.
    if (file.isRemovedAtEnd() || WideRows.exceedLog(connection.context())) {
      TargetFile.skipLog(connection);
    }
  }

  @Override
  public void commit() {
    try {
      connection.executeUncancelled("COMMIT");
    } catch (LoadException e) {
      throw outcomeOf(e) == CommitOutcome.UNKNOWN
          ? e
          : new LoadException(
              e.code() == ErrorCode.SOURCE_FAILED ? ErrorCode.TARGET_FAILED : e.code(),
              "%s: %s".formatted(file.path(), e.getMessage()),
              e.getCause());
    }
  }

  @Override
  public CommitOutcome outcomeOf(LoadException failure) {
    String cause = String.valueOf(failure.getCause());
    // A checkpoint may fail after it has written the header that publishes the rows.
    boolean mayBeStored = cause.contains("Checkpoint failed") && !file.isRemovedAtEnd();
    return cause.contains("Failed to commit") && !mayBeStored
        ? CommitOutcome.NOT_COMMITTED
        : CommitOutcome.UNKNOWN;
  }

  @Override
  public String unknownOutcome(LoadException failure) {
    return "%s failed during the commit (%s); see whether the rows are there before loading again"
        .formatted(file.path(), failure.getMessage());
  }

  @Override
  public void rollBack() {
    TargetFile.rollBackAndClose(connection);
  }

  @Override
  public void close(CommitOutcome outcome) {
    if (outcome != CommitOutcome.NOT_COMMITTED) {
      file.keep();
      TargetFile.rollBackAndClose(connection);
    }
  }
}
