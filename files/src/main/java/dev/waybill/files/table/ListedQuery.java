package dev.waybill.files.table;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.files.query.QuerySource;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A query in DuckDB's SQL over listed tables, which it finds as views. */
public final class ListedQuery implements SourceTable {
  private static final AtomicLong DATABASES = new AtomicLong();

  private final QuerySource query;

  /**
   * Makes the views. Files in a store are downloaded whole.
   *
   * @param defaultSchema another name for the schema of the tables that have none
   */
  public ListedQuery(
      String sql,
      List<ListedTable> tables,
      String defaultSchema,
      FileOptions options,
      LoadContext context) {
    String database = "listed_" + DATABASES.incrementAndGet();
    Closer closer = context.own(new Closer());
    DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
    duckDb.execute("ATTACH ':memory:' AS " + database);
    for (ListedTable listed : tables) {
      String rows = listed.table().query(listed.store(), duckDb, closer);
      String own = listed.name().schema();
      for (String schema : own == null ? List.of("main", defaultSchema) : List.of(own)) {
        duckDb.execute(
            "CREATE SCHEMA IF NOT EXISTS %s.%s; CREATE %s %s AS %s"
                .formatted(
                    database,
                    identifier(schema),
                    own == null ? "VIEW IF NOT EXISTS" : "OR REPLACE VIEW",
                    DuckDbSql.table(database, new TableName(schema, listed.name().name())),
                    rows));
      }
    }
    query = new QuerySource(sql, database, options, context);
  }

  @Override
  public SourceName name() {
    return SourceName.of(null, "the query");
  }

  @Override
  public Scan plan(ReadRequest request) {
    return query.plan(request);
  }
}
