package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.SnapshotWriter;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.LakeReader;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lake, read by plain SQL on its catalog and files. */
final class TestLake implements TestTarget {
  private final String location;
  private final String jdbcUrl;
  private final Path data;
  private final CatalogDialect dialect;
  private final String attach;

  TestLake(CatalogDialect dialect, Path folder) {
    this.dialect = dialect;
    Path file = folder.resolve("lake.ducklake");
    data = folder.resolve("lake.ducklake.files");
    if (dialect == CatalogDialect.POSTGRESQL) {
      PostgresServer.Database database = PostgresServer.shared().newDatabase();
      location = "ducklake:" + database.url();
      jdbcUrl = database.jdbcUrl();
      attach = "ducklake:postgres:" + database.url();
      // The shared suite names no data path, which a new lake on a server needs.

      createEmpty();
    } else {
      location = (dialect == CatalogDialect.SQLITE ? "ducklake:sqlite:" : "ducklake:") + file;
      jdbcUrl = (dialect == CatalogDialect.SQLITE ? "jdbc:sqlite:" : "jdbc:duckdb:") + file;
      attach = location;
    }
  }

  Path data() {
    return data;
  }

  CatalogDialect dialect() {
    return dialect;
  }

  /** The location as DuckDB's {@code ATTACH} takes it. */
  String attachString() {
    return attach;
  }

  List<Long> snapshots() {
    return column("SELECT snapshot_id FROM ducklake_snapshot ORDER BY 1").stream()
        .map(Long::valueOf)
        .toList();
  }

  /** The Parquet files in the data path. */
  List<Path> files() {
    try (Stream<Path> files = Files.walk(data)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rows of a query that Waybill runs, with a bar between their values. */
  List<String> select(String sql) {
    return read(Load.from(location).withQuery(sql));
  }

  static List<String> read(Load load) {
    List<String> rows = new ArrayList<>();
    Query.run(
        load,
        new Query.Receiver() {
          @Override
          public void start(List<Column> columns) {}

          @Override
          public void accept(Batch batch) {
            for (int i = 0; i < batch.rowCount(); i++) {
              int row = i;
              rows.add(
                  batch.vectors().stream()
                      .map(vector -> String.valueOf(vector.getObject(row)))
                      .collect(joining("|")));
            }
          }
        });
    return rows;
  }

  LakeReader reader() {
    return new LakeReader(jdbcUrl, data);
  }

  void createEmpty() {
    try (LoadScope session =
            new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
        CatalogTransaction catalog =
            new CatalogAddress(Location.of(location), session.context()).write()) {
      SnapshotWriter.createLake(catalog, data + "/", UUID.randomUUID().toString());
      catalog.commit();
    }
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public void execute(String sql) {
    catalog(sql);
  }

  /** Rows, with a bar between their values. */
  List<@Nullable String> catalog(String sql) {
    return query(jdbcUrl, sql);
  }

  List<@Nullable String> column(String query) {
    return reader().column(query);
  }

  static List<@Nullable String> query(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (url.startsWith("jdbc:duckdb:")) {
        statement.execute("SET TimeZone = 'UTC'");
      }
      List<@Nullable String> rows = new ArrayList<>();
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        String row = result.getString(1);
        for (int i = 2; i <= result.getMetaData().getColumnCount(); i++) {
          row += "|" + result.getString(i);
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** With each file in the data path that the catalog does not list. */
  @Override
  public List<String> tables() {
    List<String> tables = new ArrayList<>();
    List<@Nullable String> listed = List.of();
    if (jdbcUrl.contains("postgresql") || Files.exists(data.resolveSibling("lake.ducklake"))) {
      column("SELECT table_name FROM ducklake_table WHERE end_snapshot IS NULL")
          .forEach(name -> tables.add(requireNonNull(name)));
      listed =
          column(
              "SELECT path FROM ducklake_data_file UNION ALL SELECT path FROM ducklake_delete_file UNION ALL SELECT path FROM ducklake_files_scheduled_for_deletion");
    }
    try (Stream<Path> files = Files.exists(data) ? Files.walk(data) : Stream.empty()) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (listed.stream().noneMatch(path -> file.endsWith(requireNonNull(path)))) {
          tables.add(file.toString());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tables;
  }

  @Override
  public List<@Nullable String> values(TableName table, String column, DataType type) {
    String rows = reader().rows(table.name());
    return rows.equals(LakeReader.NO_ROWS)
        ? List.of()
        : Judge.query(
            "SELECT %s%s::VARCHAR FROM (%s) ORDER BY id"
                .formatted(identifier(column), type.kind().isNested() ? "::JSON" : "", rows));
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return (type.kind() == TypeKind.HUGEINT || type.kind() == TypeKind.UHUGEINT)
        && value.replace("-", "").length() > 38;
  }

  @Override
  public void drop(String table) {
    for (String kind : List.of("ducklake_data_file", "ducklake_table")) {
      execute(
          "UPDATE %s SET end_snapshot = (SELECT max(snapshot_id) FROM ducklake_snapshot) WHERE table_id IN (SELECT table_id FROM ducklake_table WHERE table_name = '%s')"
              .formatted(kind, table));
    }
  }

  @Override
  public void renameColumn(String table, String from, String to) {
    execute(
        "UPDATE ducklake_column SET column_name = '%s' WHERE column_name = '%s'"
            .formatted(to, from));
  }

  @Override
  public List<String> leftovers() {
    try (Stream<Path> files = Files.walk(data.getParent())) {
      return files.map(Path::toString).filter(path -> path.contains(".waybill-")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Lake commands() {
    return Lake.at(location);
  }

  /** An append of a query's rows to table t. */
  Load append(String sql) {
    return Load.query(sql).to(location).table("t").mode(Mode.APPEND).jobs(1);
  }

  /** Aggregates of the rows that table t has at a snapshot, by plain SQL. */
  String summary(String aggregates, long snapshot) {
    return requireNonNull(
        Judge.query(
                "SELECT concat_ws('|', %s) FROM (%s)"
                    .formatted(aggregates, reader().rowsAt("t", snapshot)))
            .get(0));
  }

  String summary(String aggregates) {
    return summary(aggregates, Long.MAX_VALUE - 1);
  }
}
