package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.SnapshotWriter;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.Judge;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lake, read by plain SQL on its catalog and files. It knows no mappings and no inlined rows. */
final class TestLake implements TestTarget {
  private final String location;
  private final String jdbcUrl;
  private final Path data;

  TestLake(CatalogDialect dialect, Path folder) {
    Path file = folder.resolve("lake.ducklake");
    data = folder.resolve("lake.ducklake.files");
    if (dialect == CatalogDialect.POSTGRESQL) {
      PostgresServer.Database database = PostgresServer.shared().newDatabase();
      location = "ducklake:" + database.url();
      jdbcUrl = database.jdbcUrl();
      // The shared suite names no data path, which a new lake on a server needs.

      createEmpty();
    } else {
      location = (dialect == CatalogDialect.SQLITE ? "ducklake:sqlite:" : "ducklake:") + file;
      jdbcUrl = (dialect == CatalogDialect.SQLITE ? "jdbc:sqlite:" : "jdbc:duckdb:") + file;
    }
  }

  void createEmpty() {
    try (LoadScope session =
            new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
        CatalogTransaction catalog =
            new CatalogAddress(Location.of(location), session.context()).write()) {
      SnapshotWriter.createLake(catalog, data + "/");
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

  /** The result of a query of one column. A DuckDB file is read without starting a DuckDB. */
  private List<@Nullable String> column(String query) {
    return jdbcUrl.startsWith("jdbc:duckdb:")
        ? new DuckDbTestTarget(data.resolveSibling("lake.ducklake")).read(query)
        : catalog(query);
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
              "SELECT path FROM ducklake_data_file UNION ALL SELECT path FROM ducklake_delete_file");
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
    List<String> parts = new ArrayList<>();
    for (String row :
        column(
            "SELECT 'main/' || t.path || f.path || '|' || coalesce('main/' || t.path || d.path, 'null') FROM ducklake_table t JOIN ducklake_data_file f ON f.table_id = t.table_id LEFT JOIN ducklake_delete_file d ON d.data_file_id = f.data_file_id AND d.end_snapshot IS NULL WHERE f.end_snapshot IS NULL AND t.table_name = "
                + literal(table.name()))) {
      String[] paths = requireNonNull(row).split("\\|", -1);
      parts.add(
          "FROM "
              + literal(data.resolve(paths[0]).toString())
              + (paths[1].equals("null")
                  ? ""
                  : " WHERE file_row_number NOT IN (SELECT pos FROM "
                      + literal(data.resolve(paths[1]).toString())
                      + ")"));
    }
    if (parts.isEmpty()) {
      return List.of();
    }
    return Judge.query(
        "SELECT %s%s::VARCHAR FROM (%s) ORDER BY id"
            .formatted(
                identifier(column),
                type.kind().isNested() ? "::JSON" : "",
                String.join(" UNION ALL BY NAME ", parts)));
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
}
