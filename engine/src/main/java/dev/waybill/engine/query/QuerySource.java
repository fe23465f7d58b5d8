package dev.waybill.engine.query;

import static dev.waybill.engine.duckdb.DuckDbSql.identifier;

import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.Column;
import dev.waybill.engine.Closer;
import dev.waybill.engine.Session;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import dev.waybill.engine.duckdb.SqlScan;
import dev.waybill.engine.format.FileOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a user's DuckDB query, as one table. */
public final class QuerySource implements Source, SourceTable {
  private final String sql;
  private final @Nullable String catalog;
  private final Session session;

  public QuerySource(String sql, @Nullable String catalog, FileOptions options, Session session) {
    this.sql = sql.strip().replaceFirst(";$", "");
    this.catalog = catalog;
    this.session = session;
  }

  @Override
  public List<SourceTable> tables() {
    return List.of(this);
  }

  @Override
  public SourceName name() {
    return SourceName.of(null, "the query");
  }

  @Override
  public Scan plan(ReadRequest request) {
    use(session.duckDb());
    List<Column> columns = session.duckDb().describe("FROM " + DuckDbSql.enclose(sql));
    return new SqlScan() {
      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public String open(DuckDb connection, ReadAccount account, Closer closer) {
        use(connection);
        return "SELECT * FROM " + DuckDbSql.enclose(sql);
      }
    };
  }

  private void use(DuckDb connection) {
    if (catalog != null) {
      connection.execute("USE " + identifier(catalog));
    }
  }

  @Override
  public void close() {}
}
