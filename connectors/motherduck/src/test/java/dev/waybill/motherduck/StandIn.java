package dev.waybill.motherduck;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import dev.waybill.motherduck.service.ServiceDrivers;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.testkit.DuckDbTestSource;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A local file in the service's place, opened by the native client's own driver. What only the
 * service understands is translated, and a folder stands for {@code s3://bucket}.
 */
final class StandIn implements TestTarget, BeforeEachCallback, AfterEachCallback {
  static final String NATIVE = "standin:shop";
  static final String ENDPOINT = "standin+pg://pg.invalid/shop";
  private static final String BUCKET = "s3://bucket";
  private static final Pattern NOT_BY_THE_ENDPOINT =
      Pattern.compile(
          "^(COPY|ATTACH|INSTALL|LOAD|CREATE OR REPLACE SECRET|SET (?!TimeZone))|read_\\w+\\(\\[?'/");

  /** Sees each statement of Waybill's before it runs. */
  interface Hook {
    void before(String sql) throws SQLException;
  }

  private static volatile StandIn current;

  final List<String> statements = new CopyOnWriteArrayList<>();
  volatile Hook hook = sql -> {};
  volatile Properties settings;
  private final String location;
  private Path folder;
  private Connection root;

  StandIn(String location) {
    this.location = location;
  }

  static StandIn current() {
    return current;
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException, SQLException {
    folder = Files.createTempDirectory("stand-in");
    Files.createDirectory(bucket());
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    offline.setProperty("autoload_known_extensions", "false");
    root = ServiceDrivers.connect("jdbc:duckdb:", offline, Map.of());
    run(root, "SET GLOBAL TimeZone = 'UTC'");
    // The file is thrown away, so writing it out would only cost time.
    run(root, "PRAGMA disable_checkpoint_on_shutdown");
    current = this;
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException, SQLException {
    root.close();
    try (Stream<Path> paths = Files.walk(folder)) {
      paths.sorted(Collections.reverseOrder()).forEach(path -> path.toFile().delete());
    }
  }

  Path bucket() {
    return folder.resolve("bucket");
  }

  boolean exists() {
    return Files.exists(folder.resolve("shop.duckdb"));
  }

  private String attach() {
    return "ATTACH IF NOT EXISTS %s AS shop (STORAGE_VERSION 'v1.5.0')"
        .formatted(literal(folder.resolve("shop.duckdb").toString()));
  }

  Connection duplicate() {
    try {
      return (Connection) root.getClass().getMethod("duplicate").invoke(root);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  Connection connect(String url, Properties given) throws SQLException {
    hook.before(url);
    settings = given;
    boolean endpoint = url.startsWith("jdbc:postgresql:");
    Connection connection = duplicate();
    return proxy(
        Connection.class,
        (self, method, arguments) ->
            method.getName().equals("createStatement")
                ? translating(connection.createStatement(), endpoint)
                : method.invoke(connection, arguments));
  }

  private Statement translating(Statement statement, boolean endpoint) {
    return proxy(
        Statement.class,
        (self, method, arguments) -> {
          if (method.getName().startsWith("execute")) {
            String sql = (String) arguments[0];
            statements.add(sql);
            hook.before(sql);
            if (endpoint && NOT_BY_THE_ENDPOINT.matcher(sql).find()) {
              throw new SQLException("the endpoint does not support: " + sql);
            }
            arguments[0] = translate(sql);
          }
          return method.invoke(statement, arguments);
        });
  }

  private String translate(String sql) throws SQLException {
    if (sql.startsWith("ATTACH")) {
      throw new SQLException(
          "Invalid Input Error: Failed to attach: no database/share named 'shop' found");
    }
    if (sql.startsWith("CREATE DATABASE")) {
      return attach();
    }
    if (sql.contains(" IN MOTHERDUCK ")) {
      return "SELECT 1";
    }
    // The history's texts name the bucket too.
    if (!sql.contains("read_") && !sql.contains("parquet_") && !sql.contains("glob(")) {
      return sql;
    }
    return sql.replace("MD_RUN = REMOTE, ", "")
        .replace("'" + BUCKET, "'" + bucket())
        .replace(
            "SELECT file FROM glob",
            "SELECT replace(file, '%s', '%s') FROM glob".formatted(bucket(), BUCKET));
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            StandIn.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return handler.invoke(self, method, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public void execute(String sql) {
    query(sql);
  }

  @Override
  public List<String> tables() {
    return exists()
        ? query(
            "SELECT table_name FROM duckdb_tables() WHERE schema_name <> '_waybill' OR table_name NOT IN ('loads', 'states', 'running', 'claims') ORDER BY 1")
        : List.of();
  }

  @Override
  public List<String> values(TableName table, String column, DataType type) {
    return query(
        "SELECT %s%s::VARCHAR FROM %s ORDER BY id"
            .formatted(
                identifier(column),
                type.kind().isNested() ? "::JSON" : "",
                DuckDbSql.table("shop", table)));
  }

  /** Runs a statement in the database, which it makes if need be. Returns the first column. */
  List<String> query(String sql) {
    try (Connection connection = duplicate()) {
      run(connection, attach() + "; USE shop");
      return run(connection, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static List<String> run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          values.add(result.getString(1));
        }
      }
      return values;
    }
  }

  /** Runs an action once, just before the first statement that starts with some words. */
  void onceBefore(String start, Hook action) {
    hook =
        sql -> {
          if (sql.startsWith(start)) {
            hook = later -> {};
            action.before(sql);
          }
        };
  }

  static LoadException refusal(Load load) {
    LoadException refusal = catchThrowableOfType(LoadException.class, load::run);
    assertThat(refusal).as("the load's refusal").isNotNull();
    return refusal;
  }

  @Override
  public List<String> leftovers() {
    return query(
        "SELECT table_name FROM duckdb_tables() WHERE regexp_matches(table_name, 'kept_|stage_') UNION ALL SELECT table_name FROM _waybill.parts UNION ALL SELECT id FROM _waybill.running");
  }

  /** The same database, to read from. */
  SqlTestSource asSource() {
    return new DuckDbTestSource() {
      @Override
      public String location() {
        return location;
      }

      @Override
      public Connection connect() throws SQLException {
        Connection connection = duplicate();
        run(connection, attach() + "; USE shop");
        return connection;
      }
    };
  }
}
