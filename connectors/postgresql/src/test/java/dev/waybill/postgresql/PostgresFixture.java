package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A fresh database for each test, and short ways to load into it. */
public abstract class PostgresFixture {
  final PostgresServer server = server();
  final Database database = server.newDatabase();
  @TempDir Path folder;

  @AfterEach
  void cleanUp() {
    database.drop();
  }

  PostgresServer server() {
    return PostgresServer.shared();
  }

  Load query(String sql) {
    return Load.query(sql).to(database.url()).table("t").jobs(2);
  }

  Load append(String sql) {
    return query(sql).mode(Mode.APPEND);
  }

  Load replace(String sql) {
    return query(sql).mode(Mode.REPLACE);
  }

  /** Appends a file {@code in.csv}. */
  Load appendCsv(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), content);
    return Load.from(file).to(database.url()).table("t").mode(Mode.APPEND).jobs(2);
  }

  static TableReport report(Load load) {
    return load.run().tables().get(0);
  }

  public static void assertFails(Load load, ErrorCode code, String... parts) {
    assertThatThrownBy(load::run)
        .isInstanceOfSatisfying(
            LoadException.class,
            e -> {
              assertThat(e.code()).as("%s", e.getMessage()).isEqualTo(code);
              for (String part : parts) {
                assertThat(e.getMessage()).contains(part);
              }
            });
  }

  List<String> rows() {
    return database.rows("select * from t order by 1");
  }

  /** Every table and schema that a load could have made, but its history. */
  List<String> objects() {
    return database.rows(
        """
        select relname from pg_class where oid >= 16384 and relkind = 'r' and relpersistence <> 't'
          and relnamespace::regnamespace::text <> '_waybill'
        union all select nspname from pg_namespace where oid >= 16384 and nspname !~ '^(pg_|_waybill$)'
        order by 1""");
  }

  /** Waits until a query gives a row. */
  void await(String sql) throws InterruptedException {
    for (int i = 0; database.rows(sql).isEmpty(); i++) {
      assertThat(i).as("waiting for " + sql).isLessThan(6000);
      Thread.sleep(20);
    }
  }

  void awaitBlockedStatement() throws InterruptedException {
    await(
        "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'");
  }
}
