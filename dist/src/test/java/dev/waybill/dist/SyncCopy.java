package dev.waybill.dist;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.SyncNights;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A sync's target, with a reader that shares no code with Waybill.
 *
 * @param settle waits until nothing that a killed sync has sent can still take effect
 */
record SyncCopy(String location, Reader reader, Callable<?> settle) {
  enum Kind {
    DUCKDB,
    POSTGRESQL,
    DUCKLAKE,
    MARIADB,
    SQLITE,
    FOLDER
  }

  interface Reader {
    List<List<@Nullable String>> select(String table, String columns, String condition)
        throws Exception;
  }

  private interface Relations {
    String of(String table) throws Exception;
  }

  static SyncCopy of(Kind kind, Path folder) throws Exception {
    Callable<Connection> memory = () -> DriverManager.getConnection("jdbc:duckdb:");
    return switch (kind) {
      case DUCKDB -> {
        CrashTarget.DuckDb file = new CrashTarget.DuckDb(folder.resolve("target.duckdb"));
        yield new SyncCopy(
            file.location(),
            reader(() -> DriverManager.getConnection("jdbc:duckdb:" + file.copy()), table -> table),
            () -> null);
      }
      case DUCKLAKE -> {
        CrashTarget.Lake lake = new CrashTarget.Lake(folder);
        yield new SyncCopy(lake.location(), reader(memory, lake::rowsOf), () -> null);
      }
      case POSTGRESQL -> {
        CrashTarget.Postgres server =
            new CrashTarget.Postgres(PostgresServer.shared().newDatabase());
        yield new SyncCopy(
            server.location(),
            reader(server.database()::connect, table -> table),
            () -> {
              server.settle();
              return null;
            });
      }
      case MARIADB -> {
        MariaDbServer.Database database = MariaDbServer.shared().newDatabase();
        Reader reader = reader(database::connect, table -> table);
        yield new SyncCopy(
            database.url(),
            reader,
            () -> {
              while (!reader
                  .select(
                      "information_schema.processlist",
                      "id",
                      "db = database() AND id <> connection_id()")
                  .isEmpty()) {
                Thread.sleep(10);
              }
              return null;
            });
      }
      case SQLITE -> {
        String file = "sqlite:" + folder.resolve("target.db");
        yield new SyncCopy(
            file,
            reader(() -> DriverManager.getConnection("jdbc:" + file), table -> table),
            () -> null);
      }
      // Other readers see a folder whole only once a later load has finished or undone its commit.
      case FOLDER ->
          new SyncCopy(
              folder + "/",
              reader(memory, table -> "read_parquet('%s/%s/*.parquet')".formatted(folder, table)),
              () ->
                  Outcome.of(
                          "load",
                          "--query",
                          "SELECT 1 AS one",
                          "--to",
                          folder + "/",
                          "--table",
                          "other",
                          "--mode",
                          "replace")
                      .succeeded());
    };
  }

  private static Reader reader(Callable<Connection> connections, Relations relations) {
    return (table, columns, condition) -> {
      String query =
          "SELECT %s FROM %s WHERE %s".formatted(columns, relations.of(table), condition);
      try (Connection connection = connections.call()) {
        return SyncNights.select(connection, query);
      }
    };
  }
}
