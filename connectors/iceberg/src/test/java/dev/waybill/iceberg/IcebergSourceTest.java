package dev.waybill.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.testkit.SourceSuite;
import dev.waybill.testkit.TestSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The suite's SQL runs in a DuckDB, whose tables Iceberg's library writes before each load. */
class IcebergSourceTest extends SourceSuite implements TestSource {
  private final TestCatalog catalog;
  private final Path database;

  IcebergSourceTest(@TempDir Path folder) {
    catalog = new TestCatalog(folder.resolve("warehouse"));
    database = folder.resolve("model.duckdb");
  }

  @Override
  protected TestSource source() {
    return this;
  }

  @Override
  public Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:duckdb:" + database);
  }

  @Override
  public boolean takesConcurrentWrites() {
    return false;
  }

  @Override
  public String location() {
    if (catalog.tables().isEmpty()) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement();
          ResultSet tables =
              statement.executeQuery(
                  "SELECT table_name, table_type FROM information_schema.tables ORDER BY 2")) {
        while (tables.next()) {
          copy(
              new TableName(null, tables.getString(1)),
              tables.getString(2).equals("VIEW"),
              connection);
        }
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }
    return catalog.location();
  }

  private void copy(TableName name, boolean isView, Connection connection) throws SQLException {
    List<NestedField> fields = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      try (ResultSet columns = statement.executeQuery("DESCRIBE " + quote(name.name()))) {
        while (columns.next()) {
          NestedField field =
              optional(
                  fields.size() + 1,
                  columns.getString(1),
                  columns.getString(2).equals("INTEGER")
                      ? Types.IntegerType.get()
                      : Types.StringType.get());
          fields.add(columns.getString(3).equals("NO") ? field.asRequired() : field);
        }
      }
      Schema schema = new Schema(fields);
      if (isView) {
        TableIdentifier id = TestCatalog.id(name);
        catalog
            .backend
            .buildView(id)
            .withSchema(schema)
            .withDefaultNamespace(id.namespace())
            .withQuery("spark", "SELECT 1")
            .create();
        return;
      }
      Table table = catalog.create(name, schema, PartitionSpec.unpartitioned(), 2);
      List<Record> rows = new ArrayList<>();
      try (ResultSet stored = statement.executeQuery("FROM " + quote(name.name()))) {
        while (stored.next()) {
          Record row = Rows.of(schema);
          for (int i = 0; i < fields.size(); i++) {
            row.set(i, stored.getObject(i + 1));
          }
          rows.add(row);
        }
      }
      if (!rows.isEmpty()) {
        Rows.append(table, schema, null, rows);
      }
    }
  }

  /** A view's SQL is another engine's. */
  @Test
  @Override
  protected void aViewIsReadByItsName() {
    execute("CREATE TABLE t (id INTEGER)", "CREATE VIEW big AS FROM t");
    assertThat(refusal(load().fromTable("big")).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
  }

  /** Iceberg enforces no keys. */
  @Test
  @Override
  protected void notNullCarriesOverAndKeysOnRequest() {
    execute("CREATE TABLE t (id INTEGER PRIMARY KEY, note VARCHAR)");
    load().keepKeys().run();
    assertThat(
            copy()
                .query(
                    "SELECT constraint_type || constraint_column_names[1] FROM duckdb_constraints() WHERE table_name = 't'"))
        .containsExactly("NOT NULLid");
  }

  @Test
  void tablesThatChangeWhileTheyAreLookedUpAreOfOneMoment() {
    execute("CREATE TABLE a (id INTEGER)", "CREATE TABLE b (id INTEGER)");
    Load load = load().jobs(1);
    AtomicBoolean changed = new AtomicBoolean();
    catalog.meddler =
        (request, response, server) -> {
          if (request.getRequestURI().endsWith("/tables/b") && !changed.getAndSet(true)) {
            Stream.of("a", "b")
                .map(catalog::table)
                .forEach(table -> Rows.append(table, Rows.of(table.schema(), 1)));
          }
          server.run();
        };
    load.run();
    assertThat(copy().query("FROM a UNION ALL FROM b")).containsExactly("1", "1");
  }

  @Test
  void tablesThatKeepChangingAreRefusedWithATimeThatLoadsThem() {
    execute("CREATE TABLE a (id INTEGER)", "CREATE TABLE b (id INTEGER)");
    Load load = load().jobs(1);
    catalog.meddler =
        (request, response, server) -> {
          if (request.getRequestURI().endsWith("/tables/b")) {
            Stream.of("a", "b")
                .map(catalog::table)
                .forEach(table -> Rows.append(table, Rows.of(table.schema(), 1)));
          }
          server.run();
        };

    String refusal = catchThrowable(load::run).getMessage();
    load.lakeOptions(new LakeOptions(null, null, null, refusal.replaceFirst(".*--at ", ""))).run();

    assertThat(copy().query("FROM a")).isNotEmpty().isEqualTo(copy().query("FROM b"));
  }
}
