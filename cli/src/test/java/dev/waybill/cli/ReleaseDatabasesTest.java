package dev.waybill.cli;

import static dev.waybill.testkit.ReleaseFixture.query;

import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.ReleaseFixture;
import dev.waybill.testkit.ReleaseResumeSuite;
import dev.waybill.testkit.ReleaseSuite;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

/** The databases that a release has loaded into. */
class ReleaseDatabasesTest {
  private static List<String> valuesIn(String url, String table) {
    return query(url, "SELECT v FROM %s ORDER BY id".formatted(table));
  }

  @Nested
  class DuckDb extends ReleaseResumeSuite {
    DuckDb() {
      super("duckdb");
    }

    @Override
    protected String restore() {
      return fixture.path("shop.duckdb").toString();
    }

    @Override
    protected List<String> values(String table) {
      return valuesIn("jdbc:duckdb:" + target, table);
    }

    @Override
    protected long keptTables() {
      return query("jdbc:duckdb:" + target, "FROM duckdb_tables() WHERE 'kept' IN table_name")
          .size();
    }
  }

  @Nested
  class Postgresql extends ReleaseResumeSuite {
    private ReleaseFixture.Postgres server;

    Postgresql() {
      super("postgresql");
    }

    @Override
    protected String restore() throws IOException {
      server = fixture.postgresql();
      return server.url();
    }

    @AfterEach
    void dropDatabase() {
      server.database().drop();
    }

    @Override
    protected List<String> values(String table) {
      return valuesIn(server.database().jdbcUrl(), table);
    }

    @Override
    protected long keptTables() {
      return server
          .database()
          .rows(
              "SELECT DISTINCT substring(tablename, 'kept_\\w{16}') FROM pg_tables WHERE tablename ~ 'kept_'")
          .size();
    }
  }

  @Nested
  class Sqlite extends ReleaseSuite {
    Sqlite() {
      super("sqlite");
    }

    @Override
    protected String restore() {
      return "sqlite:" + fixture.path("shop.sqlite");
    }

    @Override
    protected List<String> values(String table) {
      return valuesIn("jdbc:" + target, table);
    }
  }

  @Nested
  class MariaDb extends ReleaseSuite {
    private MariaDbServer.Database database;

    MariaDb() {
      super("mariadb");
    }

    @Override
    protected String restore() throws IOException {
      database = fixture.mariadb();
      return database.url();
    }

    @Override
    protected List<String> values(String table) {
      return valuesIn(
          "jdbc:mariadb://127.0.0.1:%s/%s?user=root".formatted(database.port(), database.name()),
          table);
    }
  }
}
