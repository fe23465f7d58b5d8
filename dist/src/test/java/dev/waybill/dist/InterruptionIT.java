package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.DuckDbRows;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that are stopped half way. */
@DisabledOnOs(OS.WINDOWS)
class InterruptionIT extends ShellTestBase {
  private static final String ENDLESS_LOAD =
      "exec waybill load --table t --mode append --jobs 1 --memory 128MB"
          + " --query 'SELECT range AS id, md5(range::VARCHAR) AS name FROM range(1000000000000)'";
  private static final String ENDLESS_REPLACE = ENDLESS_LOAD.replace("append", "replace");
  private static final String SMALL_REPLACE =
      "waybill load --query 'SELECT 2 AS id' --table t --mode replace";

  /** Starts a load, and waits until its rows are reaching the disk. */
  private Shell.Running halfWayIntoDuckDb() throws Exception {
    return shell
        .start(ENDLESS_LOAD)
        .until(
            () ->
                files().stream()
                    .anyMatch(name -> shell.work().resolve(name).toFile().length() > 1 << 20));
  }

  @Test
  void ctrlCLeavesNoNewFile() throws Exception {
    Shell.Running load = halfWayIntoDuckDb();
    load.signal("INT");

    assertCancelled(load);
    assertThat(files()).isEmpty();
  }

  @Test
  void sigtermLeavesTheOldRows() throws Exception {
    makeTarget();
    Shell.Running load = halfWayIntoDuckDb();
    load.signal("TERM");

    assertCancelled(load);
    assertTargetUntouched();
  }

  @Test
  void ctrlCEndsAWaitForStandardInput() throws Exception {
    Shell.Running load = shell.start("exec waybill load - --format csv --table t");
    load.until(
        () -> {
          try (Stream<Path> scratch = Files.walk(shell.temp())) {
            return scratch.anyMatch(file -> file.toString().contains("spool"));
          } catch (UncheckedIOException renamedMeanwhile) {
            return false;
          }
        });
    load.signal("INT");

    assertCancelled(load);
    assertThat(files()).isEmpty();
  }

  @Test
  void ctrlCLeavesNoStageInPostgres() throws Exception {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    Shell.Running load = shell.start(ENDLESS_LOAD + " --to " + database.url());
    load.until(
        () ->
            !database
                .rows(
                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query ILIKE 'COPY%'")
                .isEmpty());
    load.signal("INT");

    assertCancelled(load);
    assertThat(
            database.rows(
                "SELECT table_name FROM information_schema.columns WHERE column_name = 'id' AND table_schema !~ '^(pg_|information)'"))
        .isEmpty();
  }

  @Test
  void aCommitThatHasBegunIsReportedTruly() throws Exception {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    try (TcpProxy proxy = new TcpProxy(database.port(), "\0COMMIT\0", TcpProxy.Fault.STALL_REPLY)) {
      Shell.Running load =
          shell.start(
              "exec waybill load --query 'SELECT 5 AS id' --table t --to "
                  + proxy.in(database.url()));
      proxy.awaitFault();
      load.signal("INT");

      assertThat(load.outcome().succeeded().out()).startsWith("Loaded 1 row");
    }
    assertThat(database.rows("TABLE t")).containsExactly("5");
  }

  @Test
  void afterKillNineTheOldRowsStandAndTheNextLoadClearsUp() throws Exception {
    makeTarget();
    Shell.Running load = halfWayIntoDuckDb();
    load.signal("KILL");
    load.outcome();

    assertTargetUntouched();
    try (Stream<Path> left = Files.list(shell.temp())) {
      assertThat(left).singleElement().asString().contains("waybill-scratch");
    }
    shell.run("waybill load --query 'SELECT 2 AS id' --table t --mode append").succeeded();
    assertThat(DuckDbRows.of(target(), "SELECT id FROM t")).containsExactly("1", "2");
    assertThat(files()).containsExactly("waybill.duckdb");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "KILL"})
  void aStoppedReplaceLeavesTheOldRowsInDuckDb(String signal) throws Exception {
    makeTarget();
    // A query may read the table that it replaces, so its rows go to scratch space first.
    Shell.Running load = shell.start(ENDLESS_REPLACE).until(this::hasSpilled);
    load.signal(signal);
    load.outcome();

    assertTargetUntouched();
    shell.run(SMALL_REPLACE).succeeded();
    assertThat(DuckDbRows.of(target(), "SELECT id FROM t")).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "KILL"})
  void aStoppedReplaceLeavesTheOldRowsInPostgres(String signal) throws Exception {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    database.execute("CREATE TABLE t AS SELECT -1::bigint AS id, 'old' AS name");
    Shell.Running load = shell.start(ENDLESS_REPLACE + " --to " + database.url());
    load.until(() -> !database.rows("SELECT 1 WHERE pg_relation_size('t') > 100000").isEmpty());
    load.signal(signal);
    load.outcome();

    assertThat(database.rows("SELECT id FROM t")).containsExactly("-1");
    shell.run(SMALL_REPLACE + " --to " + database.url()).succeeded();
    assertThat(database.rows("SELECT id FROM t")).containsExactly("2");
  }

  private boolean hasSpilled() throws IOException {
    try (Stream<Path> files = Files.walk(shell.temp())) {
      return files.anyMatch(
          file -> file.toString().contains("waybill-scratch") && file.toFile().length() > 1 << 20);
    } catch (UncheckedIOException deletedMeanwhile) {
      return false;
    }
  }

  private static void assertCancelled(Shell.Running load) throws Exception {
    Outcome outcome = load.outcome();
    assertThat(outcome.err()).endsWith("waybill: cancelled; nothing was loaded\n");
    assertThat(outcome.status()).isEqualTo(130);
  }
}
