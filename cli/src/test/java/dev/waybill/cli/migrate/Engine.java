package dev.waybill.cli.migrate;

import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Locale;
import java.util.UUID;

/** The systems that a migration reads and writes. */
enum Engine {
  POSTGRESQL,
  MARIADB,
  SQLITE,
  DUCKDB;

  /** An empty database, in a folder if it is a file. */
  TestDatabase create(Path folder) {
    Path file = folder.resolve(UUID.randomUUID() + "." + label());
    return switch (this) {
      case POSTGRESQL -> TestDatabase.of(PostgresServer.installed().newDatabase());
      case MARIADB -> {
        MariaDbServer.Database database = MariaDbServer.logging().newDatabase();
        yield new TestDatabase(
            database.url(),
            () -> {
              Connection connection = database.connect();
              try (Statement statement = connection.createStatement()) {
                statement.execute("SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'");
              }
              return connection;
            });
      }
      case SQLITE ->
          new TestDatabase(
              "sqlite:" + file,
              () -> DriverManager.getConnection("jdbc:sqlite:" + file + "?foreign_keys=true"));
      case DUCKDB ->
          new TestDatabase(
              file.toString(), () -> DriverManager.getConnection("jdbc:duckdb:" + file));
    };
  }

  /**
   * The same shop in each dialect. Its third customer is gone, so the next id is not the highest
   * one's successor.
   */
  TestDatabase shop(Path folder) {
    return create(folder)
        .with(
            TestDatabase.script("shop-" + label())
                + """
                INSERT INTO customer (email) VALUES ('ann@x'), ('bob@x'), ('cy@x');
                DELETE FROM customer WHERE id = 3;
                INSERT INTO invoice (customer_id, qty, price) VALUES (1, 2, 1.50), (2, 1, 10), (2, 3, 0.25);
                """);
  }

  private String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
