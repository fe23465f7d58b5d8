package dev.waybill.motherduck;

import static dev.waybill.sql.DuckDbSql.enclose;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.groupingBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.motherduck.service.Download;
import dev.waybill.motherduck.service.ServiceDatabase;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.SqlText;
import java.util.List;
import java.util.Map;

/** A query, or tables, of the service. One transaction makes the tables consistent. */
final class MotherDuckSource implements Source {
  private static final String DEFAULT_SCHEMA = "main";

  /** One column of a table's constraint. */
  private record Constraint(TableName table, String type, String column) {}

  private record Table(
      SourceName name, ServiceDatabase database, String query, List<Constraint> constraints)
      implements SourceTable {
    @Override
    public Scan plan(ReadRequest request) {
      return new Download(database, query, columnsOf("NOT NULL"), columnsOf("PRIMARY KEY"));
    }

    private List<String> columnsOf(String type) {
      return constraints.stream()
          .filter(constraint -> constraint.type().equals(type))
          .map(Constraint::column)
          .toList();
    }
  }

  private final ServiceDatabase database;
  private final List<SourceTable> tables;

  MotherDuckSource(ServiceDatabase database, TableSelection selection) {
    this.database = database;
    try {
      String catalog = database.catalog();
      database.service().execute("BEGIN");
      String query = selection.query();
      tables =
          query != null
              ? List.of(
                  new Table(SourceName.of(null, "the query"), database, single(query), List.of()))
              : choose(catalog, selection);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** The query without a final semicolon. In brackets it can only read. */
  private static String single(String query) {
    String statement = SqlText.singleStatement(query);
    if (statement == null) {
      throw new LoadException(
          ErrorCode.INVALID_SQL, "the SQL holds several statements; give one query");
    }
    return "FROM " + enclose(statement);
  }

  private List<SourceTable> choose(String catalog, TableSelection selection) {
    List<TableName> all =
        database
            .service()
            .query(
                "SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = %s ORDER BY 1, 2"
                    .formatted(literal(catalog)),
                row -> new TableName(row.getString(1), row.getString(2)));
    Map<TableName, List<Constraint>> constraints =
        database
            .service()
            .query(
                "SELECT schema_name, table_name, constraint_type, unnest(constraint_column_names) FROM duckdb_constraints() WHERE database_name = "
                    + literal(catalog),
                row ->
                    new Constraint(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getString(3),
                        row.getString(4)))
            .stream()
            .collect(groupingBy(Constraint::table));
    return selection.choose(all, DEFAULT_SCHEMA, Location.of(database.toString())).stream()
        .<SourceTable>map(
            table ->
                new Table(
                    SourceName.ofTable(catalog, table, DEFAULT_SCHEMA),
                    database,
                    "FROM " + DuckDbSql.table(catalog, table),
                    constraints.getOrDefault(table, List.of())))
        .toList();
  }

  @Override
  public List<SourceTable> tables() {
    return tables;
  }

  @Override
  public int maxTables() {
    return 1;
  }

  @Override
  public void close() {
    database.close();
  }
}
