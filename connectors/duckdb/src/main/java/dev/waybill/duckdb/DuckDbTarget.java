package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Publisher;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.duckdb.dialect.DuckDbHistory;
import dev.waybill.duckdb.dialect.DuckDbPublishing;
import dev.waybill.duckdb.dialect.DuckDbSession;
import dev.waybill.duckdb.migrate.DuckDbSchemaDdl;
import dev.waybill.files.query.QuerySource;
import dev.waybill.kit.sql.SqlTarget;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbFile;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A DuckDB file as a target. */
public final class DuckDbTarget extends SqlTarget implements Publisher {
  private final TargetFile file;
  private final LoadContext context;
  private @Nullable SchemaMigration migration;

  public DuckDbTarget(Path path, boolean writable, LoadContext context) {
    this.context = context;
    file = new TargetFile(path, writable, DuckDb.of(context));
  }

  @Override
  public void requireExists() {
    DuckDbFile.requireExists(file.path());
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return file.contents().describe(name);
  }

  @Override
  public boolean isKnownOnlyByReading(TableName name) {
    return kindOf(name) == Publication.Kind.VIEW;
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return new DuckDbSource(
        file.path(),
        SourceRequest.of(Location.of(file.path().toString()), table).selection(),
        file.duckDb());
  }

  @Override
  public Source openQuery(SourceRequest request) {
    return new QuerySource(
        requireNonNull(request.selection().query()),
        file.catalog(),
        request.fileOptions(),
        context);
  }

  @Override
  protected TablePlan planTable(TableRequest request, TableWork work) {
    SchemaMigration migrating = migration;
    return file.contents()
        .plan(
            request,
            column ->
                migrating == null ? column.type() : migrating.wanted(request.name(), column).type(),
            context.timeZone());
  }

  @Override
  protected SchemaMigration planMigration(MigrationRequest request) {
    migration = new SchemaMigration(request, new DuckDbSchemaDdl(file.duckDb(), request));
    return migration;
  }

  @Override
  protected DatabaseTransaction openTransaction() {
    return new LocalTransaction(file, file.connectForLoad(), migration);
  }

  @Override
  protected KeptTables keptTables(TableName table) {
    return new LocalKeptTables(file, table);
  }

  @Override
  protected HistoryLayout historyLayout() {
    return new DuckDbHistory(file::attach, file.contents()) {
      @Override
      public SqlSession reader() {
        return new DuckDbSession(file.duckDb());
      }

      @Override
      public SqlSession writer() {
        return new DuckDbSession(file.transaction());
      }

      /** The file's lock keeps other loads out. */
      @Override
      protected void reserve(SqlSession transaction, HistoryEntry entry) {
        definition(file.attach()).forEach(transaction::execute);
      }
    };
  }

  @Override
  public Publisher publisher() {
    return this;
  }

  @Override
  public Publication.@Nullable Kind kindOf(TableName name) {
    return file.contents().kindOf(name);
  }

  @Override
  public long rowsOf(TableName name) {
    String catalog = file.attach();
    // Reading a view over a store would take an extension.
    long overStores =
        file.duckDb()
            .queryLong(
                "SELECT count(*) FROM duckdb_views() WHERE database_name = %s AND lower(view_name) = lower(%s) AND contains(sql, '://')"
                    .formatted(DuckDbSql.literal(catalog), DuckDbSql.literal(name.name())));
    return overStores > 0
        ? Stage.UNKNOWN
        : DuckDbPublishing.rowsOf(DuckDbSql.table(catalog, name), file.duckDb());
  }

  @Override
  public String identity() {
    return DuckDbFile.realPath(file.path()).toString();
  }

  @Override
  public void close() {
    file.close();
  }
}
