package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.enclose;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversions;
import java.util.List;
import java.util.stream.IntStream;

/** The result of a query of the service, which the embedded DuckDB reads from a scratch file. */
public final class Download implements SqlScan {
  private final ServiceDatabase database;
  private final String query;
  private final List<DataType> types;
  private final List<Column> columns;
  private final List<String> primaryKey;

  public Download(ServiceDatabase database, String query) {
    this(database, query, List.of(), List.of());
  }

  /** The rows of a table, with the names of its columns that are NOT NULL, and of its key. */
  public Download(
      ServiceDatabase database, String query, List<String> required, List<String> primaryKey) {
    this.database = database;
    this.primaryKey = primaryKey;
    this.query = query;
    List<Column> described = database.service().describe(query);
    List<String> names = UniqueNames.of(described.stream().map(Column::name).toList());
    types = described.stream().map(Column::type).toList();
    columns =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    new Column(
                        names.get(i),
                        TransportTypes.portable(types.get(i)),
                        !required.contains(names.get(i)),
                        null))
            .toList();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<String> primaryKey() {
    return primaryKey;
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    Conversions conversions = new Conversions(Conversions.Purpose.SQL_TARGET);
    String portable =
        TransportTypes.select(
            types,
            (value, type) -> conversions.of(value, type, TransportTypes.portable(type)).value(),
            enclose(query));
    ScratchFile file = closer.add(new ScratchFile(connection.context()));
    String rows =
        database
            .route()
            .download(
                database.service(),
                portable,
                columns.stream().map(Column::type).toList(),
                file.path());
    file.count();
    return "FROM (%s) AS downloaded(%s)"
        .formatted(rows, DuckDbSql.identifiers(columns.stream().map(Column::name).toList()));
  }
}
