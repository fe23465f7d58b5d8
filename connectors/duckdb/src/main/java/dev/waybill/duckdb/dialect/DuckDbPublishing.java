package dev.waybill.duckdb.dialect;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import dev.waybill.sql.scan.ScanQuery;
import java.util.List;

/** Makes Parquet files a view or a table of an attached database, in the open transaction. */
public record DuckDbPublishing(DuckDb connection, String catalog) {
  public void publish(Publication files) {
    connection.execute(DuckDbDdl.createSchema(catalog, files.name()));
    String name = DuckDbSql.table(catalog, files.name());
    if (files.kind() == Publication.Kind.VIEW) {
      createView(name, files);
    } else {
      createTable(name, files);
    }
  }

  /** Only DuckDB's extensions reach a store, so a view over one is left for its reader to bind. */
  private void createView(String name, Publication files) {
    boolean binds = files.store() == null;
    connection.execute(
        "CREATE OR REPLACE VIEW %s%s AS %s"
            .formatted(name, binds ? "" : " WITH (DEFER_BINDING)", files.query()));
    DuckDbDdl.COMMENTS
        .on("VIEW", name, files.comment(), binds ? files.columns() : List.of())
        .forEach(connection::execute);
  }

  private void createTable(String name, Publication files) {
    TableRequest request = tableRequest(files);
    TablePlan plan = DuckDbDdl.plan(request, Column::type, true, connection.context().timeZone());
    plan.columns().forEach(DuckDbPublishing::requireSameType);
    connection.execute("DROP TABLE IF EXISTS " + name);
    connection.execute(DuckDbDdl.createTable(name, request, plan.columns()));
    DuckDbDdl.COMMENTS
        .on("TABLE", name, request.comment(), request.columns())
        .forEach(connection::execute);
    try (Closer closer = new Closer()) {
      connection.execute(
          "INSERT INTO %s SELECT %s FROM %s"
              .formatted(
                  name,
                  DuckDbSql.identifiers(files.columns().stream().map(Column::name).toList()),
                  DuckDbSql.enclose(ScanQuery.openStrictly(files.rows(), connection, closer))));
    }
    requireAllRows(files, connection.queryLong("SELECT count(*) FROM " + name));
  }

  /** Counts a published table or view, whose files may be gone or out of this machine's reach. */
  public static long rowsOf(String name, SqlConnection connection) {
    return Stage.countOrUnknown(() -> connection.queryLong("SELECT count(*) FROM " + name));
  }

  /** The new table that the files become. */
  public static TableRequest tableRequest(Publication files) {
    return TableRequest.create(
        files.name(), new TableDefinition(files.columns(), List.of(), files.comment()));
  }

  public static void requireAllRows(Publication files, long rows) {
    if (rows != files.rowCount()) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "table %s: its files hold %s, but %s arrived, so nothing was published; load again"
              .formatted(files.name(), Texts.count(files.rowCount(), "row"), rows));
    }
  }

  public static void requireSameType(ColumnMapping column) {
    if (!column.typeName().equals(DuckDbSql.type(column.sourceType()))) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "column %s is %s, which a table that DuckDB 1.5 opens cannot hold; choose another --type, or --publish views"
              .formatted(Texts.quote(column.name()), column.sourceType()));
    }
  }
}
