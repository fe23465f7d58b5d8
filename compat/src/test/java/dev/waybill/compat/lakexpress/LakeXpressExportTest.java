package dev.waybill.compat.lakexpress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.run.Machine;
import dev.waybill.cli.Main;
import dev.waybill.cli.output.Terminal;
import dev.waybill.testkit.MariaDbServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LakeXpressExportTest extends JobTestBase {
  @Test
  void flatFormGoesThroughTheStoreIntoTablesAndLogsInPostgres() throws IOException {
    site.entries.put("log", site.entries.get("shop"));
    String flags =
        "--source_schema_name sales,hr --target_storage_id s3 --publish_target duck --publish_method internal --n_jobs 2 --sub_path eu/day=1 --fastbcp_dir_path /none --license canary --no_banner --log_dir OUT";
    site.flat(flags).exited(0, "completed: 2 tables, 3 rows");
    site.change("ALTER TABLE hr.staff DROP name, ADD age int DEFAULT 7");
    String run = site.flat(flags).exited(0).runId();

    assertThat(site.bucket.keys().stream().map(key -> key.replaceFirst("part-.*-0", "part-0")))
        .containsExactly(
            "lake/eu/day=1/hr/staff/part-00000.parquet",
            "lake/eu/day=1/sales/orders/part-00000.parquet");
    assertThat(site.published("SELECT id, total, epoch_us(changed) FROM sales.orders ORDER BY id"))
        .containsExactly("1|1.50|978343200123456", "2|null|978393600000000");
    assertThat(site.published("FROM hr.staff")).containsExactly("7");
    assertThat(
            site.shop.rows(
                "SELECT table_name, t.status, row_count, r.status FROM _waybill_lx_tables t JOIN _waybill_lx_runs r USING (run_id) WHERE run_id = '%s' ORDER BY 1"
                    .formatted(run)))
        .containsExactly("orders|published|2|completed", "staff|published|1|completed");
    assertThat(site.shop.rows("TABLE _waybill_lx_runs").toString())
        .doesNotContain("canary", "s3cr3t");
    assertThat(site.out().resolve("lakexpress_" + run + ".log"))
        .content()
        .contains("sales.orders: exported 2 rows");
  }

  @Test
  void externalViewsReadTheFilesUnderThePatternsNames() {
    site.flat("--output_dir OUT --publish_target duck --compression_type Gzip").exited(0);
    site.change("INSERT INTO hr.staff VALUES ('Bo')");
    site.flat(
            "--output_dir OUT -i staff --no_views --pk_constraints --publish_database_name d --fastbcp_table_config orders:Ctid::2")
        .exited(
            0,
            "--no_views changes nothing",
            "--pk_constraints changes nothing",
            "--publish_database_name changes nothing",
            "does not export");
    // The view has not been published again.
    assertThat(site.published("FROM EXT_hr.staff ORDER BY 1")).containsExactly("Ann", "Bo");
    assertThat(site.published("SELECT count(*) FROM EXT_sales.orders")).containsExactly("2");
    assertThat(
            site.published(
                "SELECT DISTINCT compression FROM parquet_metadata('%s/*/*/*.parquet') ORDER BY 1"
                    .formatted(site.out())))
        .containsExactly("GZIP", "ZSTD");

    String run =
        site.flat(
                "--target_storage_id s3 -i staff --publish_target duck --sub_path a/b --publish_schema_pattern {subpath}_{database}_{schema} --publish_table_pattern {table}.{date}.{timestamp}.{uuid}")
            .exited(0)
            .runId();
    assertThat(
            site.published(
                "SELECT schema_name, view_name, sql FROM duckdb_views() WHERE sql LIKE '%s3:%'"))
        .singleElement()
        .asString()
        .matches(
            "a_b_%s_hr\\|staff\\.(\\d{8})\\.\\1_\\d{6}\\.%s\\|.*"
                .formatted(site.shop.name(), run.replace("-", "")))
        .contains("'s3://%s/%s'".formatted(site.bucket.name(), site.bucket.keys().get(0)))
        .doesNotContain("s3cr3t");
  }

  @Test
  void aLakeKeepsItsOwnFilesInTheStoreAndTakesIncrements() throws IOException {
    String flags =
        "--target_storage_id s3 --publish_target lake --incremental_table sales.orders:id:int";
    site.flat(flags).exited(0);
    site.change("INSERT INTO sales.orders VALUES (3, 3); UPDATE hr.staff SET name = 'Bo'");
    site.flat(flags).exited(0, "sales.orders: exported 1 row");

    assertThat(site.lake("EXT_sales.orders", "id, total"))
        .containsExactly("1|1.50", "2|null", "3|3.00");
    assertThat(site.lake("EXT_hr.staff", "name")).containsExactly("Bo");
  }

  @Test
  void filtersTakeLikePatternsViewsAndRowCounts() throws IOException {
    site.change(
        """
        CREATE VIEW sales.big AS SELECT * FROM generate_series(1, 50) AS n;
        CREATE VIEW sales.huge AS SELECT * FROM generate_series(1, 51) AS n;
        CREATE TABLE sales."Odd. {name}" AS SELECT 1 AS n; CREATE TABLE sales.empty (n int);
        CREATE TABLE sales.orders_old AS SELECT 1 AS n;
        RESET ROLE; CREATE TABLE sales.forbidden (n int)""");
    site.flat(
            "--output_dir OUT --source_schema_name S_L%,nothing -i o%,~big,huge,empty,staff -e %\\_old --min_rows 1 --max_rows=50")
        .exited(0);
    assertThat(site.exported()).containsExactly("sales/Odd. {name}", "sales/big", "sales/orders");
    site.flat("--output_dir OUT -i nothing").exited(44, "passes the filters");

    site.flat("--output_dir OUT -i empty,odd% --publish_target duck --publish_method internal")
        .exited(0);
    assertThat(site.published("SELECT count(n) FROM sales.empty")).containsExactly("0");
    assertThat(site.published("FROM sales.\"Odd. {name}\"")).containsExactly("1");
  }

  @Test
  void resumeRedoesOnlyWhatIsLeft() throws IOException {
    site.shop.execute("CREATE TABLE sales.locked AS SELECT 1 AS n");
    site.flat("--output_dir OUT -i locked").exited(41, "sales.locked: not exported");
    site.flat("--output_dir OUT --error_action continue").exited(40, "not exported 1 of 3");
    String run = site.flat("--output_dir OUT --publish_target duck").exited(40).runId();
    site.run("status", "--run_id " + run)
        .exited(
            0, "failed", "hr.staff: published", "sales.locked: failed", "sales.orders: pending");

    site.shop.execute("GRANT SELECT ON sales.locked TO PUBLIC; DELETE FROM hr.staff");
    site.run("", "-r " + run + " --n_jobs 3").exited(2, "--n_jobs differs");
    site.run("", "-r " + run).exited(0, "completed: 3 tables");
    assertThat(site.published("FROM EXT_hr.staff, EXT_sales.locked")).containsExactly("Ann|1");
    assertThat(site.exported()).hasSize(3);
    site.run("", "--resume nothing").exited(45);
  }

  @Test
  void aCancelledRunKeepsItsFinishedTablesAndReleasesItsJob() throws IOException {
    site.cancelsAfterAnExport = true;
    String run = site.flat("--output_dir OUT").exited(130, "finished tables stay").runId();
    assertThat(site.exported()).containsExactly("hr/staff");
    site.cancelsAfterAnExport = false;
    site.run("", "-r " + run).exited(0, "completed: 2 tables");
  }

  @Test
  void aStoredJobRunsInHalvesAndResumesAFailedPublish() {
    site.file("log", "duckdb", "log.duckdb");
    String flags =
        "--source_db_auth_id shop -i staff --output_dir OUT --publish_target duck --publish_method internal --sync_id nightly --env_name prod";
    site.run("config create", flags).exited(0, "sync_id: nightly");
    site.run("config create", flags).exited(10, "exists already");
    site.run("config list", "--env_name prod").exited(0, "nightly", "staff");
    site.run("sync[publish]", "--sync_id nightly").exited(45);
    site.run("sync[export]", "--sync_id nightly").exited(0);
    assertThat(site.folder.resolve("reports.duckdb")).doesNotExist();
    site.run("sync[publish]", "--sync_id nightly").exited(0);
    assertThat(site.published("FROM hr.staff")).containsExactly("Ann");

    site.published("DROP TABLE hr.staff; CREATE VIEW hr.staff AS SELECT 1");
    site.run("sync", "--sync_id nightly").exited(46, "view hr.staff already exists");
    site.run("status", "--sync_id nightly -v").exited(0, "completed", "hr.staff: publish_failed");
    site.published("DROP VIEW hr.staff");
    site.change("DELETE FROM hr.staff");
    site.run("sync", "--sync_id nightly --resume").exited(0);
    assertThat(site.published("FROM hr.staff")).containsExactly("Ann");

    site.run("config delete", "--sync_id nightly").exited(0, "would have");
    site.run("config delete", "--sync_id nightly --confirm").exited(0);
    site.run("sync", "--sync_id nightly").exited(10, "no job");
  }

  @Test
  void aRunHoldsItsJobUntilItIsKnownToBeDead() {
    String flags = "--output_dir OUT -i staff --sync_id job";
    String run = site.flat(flags).exited(0).runId();
    site.log("UPDATE _waybill_lx_runs SET status = 'running'");
    site.log("INSERT INTO _waybill_lx_locks VALUES ('job', '%s', 'elsewhere', 0)".formatted(run));
    site.flat(flags).exited(31, run + " holds this job");
    site.run("cleanup", "--sync_id job --status running --dry-run").exited(0, "would remove");
    site.run("cleanup", "--sync_id job --older-than 7d").exited(0);
    site.flat(flags).exited(31);
    site.run("cleanup", "--sync_id job --status running").exited(0, run);

    site.log(
        "INSERT INTO _waybill_lx_locks VALUES ('job', 'dead', '%s', 2000000000)"
            .formatted(Machine.identity()));
    site.flat(flags).exited(Machine.identity().isEmpty() ? 31 : 0);
    site.run("", "--init_db --log_db_mode drop").exited(0);
    assertThat(site.log("SELECT count(*) FROM _waybill_lx_runs")).containsExactly("0");
    site.log("UPDATE _waybill_lx_format SET version = 2");
    site.run("logdb init", "").exited(31, "another version");
  }

  @Test
  void twoJobsNeverWorkInOneFolderAtOnce() {
    List<JobFixture.Ran> others = new ArrayList<>();
    site.afterAnExport =
        () -> {
          site.afterAnExport = () -> {};
          others.add(site.flat("--output_dir OUT -i orders --incremental_table orders:id:int"));
        };
    site.flat("--output_dir OUT --sync_id all").exited(0);
    others.get(0).exited(31, "holds the folder", "sales/orders", "cleanup --sync_id all");
    assertThat(site.log("SELECT count(*) FROM _waybill_lx_locks")).containsExactly("0");
  }

  @Test
  void printsLoadsThatRunAsTheyAre() {
    List<String> commands =
        site.flat(
                "--output_dir OUT -i orders --publish_target duck --fastbcp_table_config orders:RangeId:id::int:3 --print-command")
            .exited(0)
            .out()
            .lines()
            .toList();
    assertThat(site.out()).doesNotExist();
    assertThat(commands).hasSize(2);
    assertThat(commands.get(0)).contains("--split-by id::int --jobs 3");
    for (String command : commands) {
      String line = command.replaceFirst("postgresql://\\S+", site.shop.url()).replace("'", "");
      ByteArrayOutputStream said = new ByteArrayOutputStream();
      assertThat(
              Main.run(
                  Stream.of(line.split(" ", -1)).skip(1).toList(),
                  new Terminal(said, said, false),
                  new Cancellation()))
          .as("%s", said)
          .isZero();
    }
    assertThat(site.published("SELECT sum(id) FROM EXT_sales.orders")).containsExactly("3");

    site.entries.put("md", "{'ds_type':'motherduck','info':{'database':'db','token':'canary'}}");
    site.flat(
            "--target_storage_id s3 -i staff --publish_target md -p 4 --large_table_threshold 2 --print-command")
        .exited(
            0,
            "--jobs 1",
            "--to 'md:db?motherduck_token=***' --table EXT_hr.staff --mode replace --send-credentials --publish views");
  }

  @Test
  void mariaDbIsASourceAndALog() {
    MariaDbServer.Database database = MariaDbServer.shared().newDatabase();
    database.execute("CREATE TABLE t (at datetime(6))");
    database.execute("INSERT INTO t VALUES ('2001-01-01 00:00:00.5')");
    String user = MariaDbServer.shared().newUser("canary");
    database.execute("GRANT ALL ON %s.* TO %s".formatted(database.name(), user));
    String entry =
        "{'ds_type':'mariadb','info':{'username':'%s','password':'canary','host':'127.0.0.1','port':%s,'database':'%s'}}"
            .formatted(user, database.port(), database.name());
    site.entries.putAll(Map.of("shop", entry, "log", entry));
    String flags = "--output_dir OUT --incremental_table t:at:datetime";
    site.flat(flags).exited(0);
    database.execute("INSERT INTO t VALUES ('2001-01-01 00:00:00.6')");
    site.flat(flags).exited(0, "1 table, 1 row");
    assertThat(site.files(database.name() + "/t", "millisecond(\"at\")"))
        .containsExactly("500", "600");
  }
}
