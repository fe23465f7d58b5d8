package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PostgresResumeTest extends TargetTestBase {
  private final Database database = PostgresServer.shared().newDatabase();

  @AfterEach
  void dropDatabase() {
    database.drop();
  }

  @Override
  protected TestTarget target() {
    return new PostgresTestTarget(database);
  }

  private Load twoFiles() throws IOException {
    Path in = folder.resolve("in");
    if (!Files.exists(in)) {
      Files.createDirectory(in);
      Files.writeString(in.resolve("1.csv"), "id\n1\n2\n");
      Files.writeString(in.resolve("2.csv"), "id\n-3\n4\n");
    }
    return Load.from(in).to(database.url()).table("t").jobs(2).resume();
  }

  @Test
  void aMissingSchemaAppearsOnlyWithItsTable() throws IOException {
    assertThatThrownBy(twoFiles().table("sales.t").check("min(id) > 0")::run)
        .hasMessageContaining("does not hold");
    assertThat(database.rows("SELECT 1 FROM pg_namespace WHERE nspname = 'sales'")).isEmpty();
    Load.query("SELECT 1 AS id").to(database.url()).table("sales.t").run();
    twoFiles().table("stock.t").run();
    assertThat(database.rows("SELECT sum(id) FROM stock.t")).containsExactly("4");
    assertThat(target().leftovers()).isEmpty();
  }

  @Test
  void theTablesChecksTriggersAndSequencesHaveTheirSay() throws IOException {
    database.execute("CREATE TABLE t (id serial CHECK (id > 0))");
    TableReport checked =
        twoFiles().mode(Mode.APPEND).rejects(folder.resolve("r.jsonl")).run().tables().get(0);
    assertThat(checked.rowsRejected()).isEqualTo(1);
    assertThat(database.rows("SELECT nextval('t_id_seq')")).containsExactly("5");
    database.execute(
        """
        CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN IF NEW.id < 0 THEN RETURN NULL; END IF; RETURN NEW; END';
        CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()
        """);
    assertThat(twoFiles().mode(Mode.REPLACE).run().tables().get(0).skipped())
        .isEqualTo(Map.of("trigger-dropped row", 1L));
    assertThat(database.rows("TABLE t")).containsExactlyInAnyOrder("1", "2", "4");
  }

  @Test
  void aRunningLoadsPartsAreNeitherTakenNorSwept() throws Exception {
    database.execute(
        """
        CREATE TABLE t (id bigint);
        CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN PERFORM pg_advisory_xact_lock(42); RETURN NULL; END';
        CREATE TRIGGER gate AFTER INSERT ON t FOR EACH ROW WHEN (NEW.id = 4) EXECUTE FUNCTION wait()
        """);
    CompletableFuture<?> running;
    try (Connection gate = database.connect();
        Statement statement = gate.createStatement()) {
      statement.execute("SELECT pg_advisory_lock(42)");
      running = CompletableFuture.runAsync(twoFiles().mode(Mode.APPEND)::run);
      while (!running.isDone()
          && database.rows("SELECT 1 FROM pg_locks WHERE objid = 42 AND NOT granted").isEmpty()) {
        Thread.sleep(10);
      }
      assertThatThrownBy(twoFiles().mode(Mode.APPEND)::run)
          .hasMessageContaining("another load into table \"t\" is running");
      Load.query("SELECT 9 AS id").to(database.url()).table("t").mode(Mode.APPEND).run();
    }
    running.get();
    assertThat(database.rows("TABLE t")).containsExactlyInAnyOrder("1", "2", "-3", "4", "9");
    assertThat(target().leftovers()).isEmpty();
  }
}
