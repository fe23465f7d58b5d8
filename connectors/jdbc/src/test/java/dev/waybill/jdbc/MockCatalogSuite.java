package dev.waybill.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import dev.waybill.api.connector.RowReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Migrates a shop from H2, by a system's real catalog queries. The script {@code shop.sql} beside
 * the test makes the shop's tables, and fills the catalog as that system's manual describes it.
 */
public abstract class MockCatalogSuite {
  @TempDir Path folder;

  private Connection source;
  private String location;
  private String target;

  /** One of {@link MockCatalogConnector}'s. */
  protected abstract String scheme();

  /** What follows the database's name in H2's URL. */
  protected abstract String settings();

  /** That of the shop's tables, as SQL. */
  protected abstract String schema();

  /** A catalog table that even a plain load asks for. */
  protected abstract String neededTable();

  @BeforeEach
  void createShop() throws SQLException {
    String url = "jdbc:h2:mem:" + UUID.randomUUID() + settings();
    source = DriverManager.getConnection(url);
    alterSource(
        "CREATE SCHEMA %1$s; SET SCHEMA %1$s; RUNSCRIPT FROM 'classpath:/%2$s/shop.sql'"
            .formatted(schema(), getClass().getPackageName().replace('.', '/')));
    location = "%s:%s;SCHEMA=%s".formatted(scheme(), url, schema());
    target = "sqlite:" + folder.resolve("shop.sqlite");
  }

  @AfterEach
  void dropShop() throws SQLException {
    source.close();
  }

  protected void alterSource(String sql) throws SQLException {
    try (Statement statement = source.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Migrates into SQLite. */
  protected Waybill.Schema migrate() {
    return Load.from(location).to(target).migrate().run().schema();
  }

  /** SQLite has no sequences. */
  protected void migrateToDuckDb() {
    target = "duckdb:" + folder.resolve("copy.duckdb");
    migrate();
  }

  /** The kind and the name of each object that is left behind. */
  protected static List<String> leftBehind(Waybill.Schema schema) {
    return schema.leftBehind().stream().map(left -> left.kind() + " " + left.name()).toList();
  }

  /** Runs a statement in the target, and returns any rows with {@code |} between their values. */
  protected List<String> run(String sql) throws SQLException {
    Properties settings = new Properties();
    if (target.startsWith("sqlite:")) {
      settings.put("foreign_keys", "true");
    }
    try (Connection connection = DriverManager.getConnection("jdbc:" + target, settings);
        Statement statement = connection.createStatement()) {
      return statement.execute(sql)
          ? RowReader.readAll(statement.getResultSet(), MockCatalogSuite::joined)
          : List.of();
    }
  }

  private static String joined(ResultSet row) throws SQLException {
    StringJoiner values = new StringJoiner("|");
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      values.add(row.getString(i));
    }
    return values.toString();
  }

  protected void assertRefused(String sql, String words) {
    assertThatThrownBy(() -> run(sql)).isInstanceOf(SQLException.class).hasMessageContaining(words);
  }

  @Test
  void onlyAMigrationFailsForACatalogThatCannotBeRead() throws SQLException {
    alterSource("DROP TABLE " + neededTable());

    assertThatThrownBy(this::migrate)
        .isInstanceOf(LoadException.class)
        .hasMessageContaining("cannot read the schema");
    Load.from(location).to(target).run();

    assertThat(run("SELECT count(*) FROM customer")).containsExactly("2");
  }
}
