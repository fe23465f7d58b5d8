package dev.waybill.compat.lakexpress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.compat.Urls;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LakeXpressRefusalTest extends JobTestBase {
  @Test
  void whatIsLackingOrWrongIsNamedBeforeAnyWork() {
    for (String type :
        List.of("snowflake", "databricks", "fabric", "bigquery", "redshift", "glue", "mysql")) {
      site.entries.put("x", "{'ds_type':'%s','info':{'password':'canary'}}".formatted(type));
      site.flat("--output_dir OUT --publish_target x").exited(10, type, "publish target");
    }
    for (String type : List.of("saphana", "teradata", "onelake")) {
      site.entries.put("x", "{'ds_type':'%s'}".formatted(type));
      site.run("", "--source_db_auth_id x --output_dir OUT").exited(10, type, "a source");
      site.flat("--target_storage_id x").exited(10, type, "storage");
    }
    for (String flags :
        List.of(
            "--generate_metadata",
            "--pk_constraints --publish_target duck --publish_method internal",
            "--unknown=canary",
            "--n_jobs 0",
            "--sub_path ../up",
            "--compression_type lzo",
            "--publish_method internal",
            "--target_storage_id s3",
            "--incremental_table t:c:text",
            "--fastbcp_table_config t:Timepartition:c:2",
            "--publish_table_pattern one --publish_target duck",
            "--include")) {
      site.flat("--output_dir OUT " + flags).exited(2, flags.split("[ =]", 2)[0]);
    }
    site.flat("--output_dir OUT --license a canary").exited(2, "follows --license");
    site.run("run", "-c job.yaml").exited(2, "not supported");
    site.run("sync", "--n_jobs 2").exited(2, "--n_jobs");
    site.flat("--output_dir OUT -a nothing.json").exited(21);
    site.flat("--output_dir OUT --publish_target nothing").exited(10, "no entry");
    site.entries.put("x", "{'ds_type':'motherduck','auth_mode':'env','info':{'database':'db'}}");
    site.flat("--output_dir OUT --publish_target x").exited(10, "cannot read a folder");
    site.entries.put("x", "{'info':{'password':'$env{WAYBILL_TEST_UNSET}'}}");
    site.flat("--output_dir OUT").exited(10, "WAYBILL_TEST_UNSET");
    site.entries.put("x", "{'info':{'password':canary}}");
    site.flat("--output_dir OUT").exited(10, "line 6");
    assertThat(site.folder.toFile().list()).containsExactly("credentials.json");
  }

  @Test
  void failuresKeepLakeXpressStatuses() {
    site.change("CREATE TABLE sales.staff (n int)");
    site.flat("--output_dir OUT --publish_target duck --publish_schema_pattern all")
        .exited(10, "would both be published as all.staff");
    site.entries.put("shop", site.entries.get("shop").replace("canary", "canary wrong"));
    site.flat("--output_dir OUT").exited(12);
    site.file("log", "duckdb", "reports.duckdb");
    site.flat("--output_dir OUT --publish_target duck").exited(10, "one DuckDB file");
    site.entries.put("log", site.entries.get("shop"));
    site.flat("--output_dir OUT").exited(31);
    assertThat(site.out()).doesNotExist();
  }

  @Test
  void variablesAreFilledInAndUnusedKeysAreNamed() {
    site.entries.put(
        "s3",
        "{'ds_type':'minio_s3','auth_mode':'profile','info':{'directory':'s3://b/$PATH/${PATH}','profile':'$env{PATH}','colour':'red'}}");
    site.flat("--target_storage_id s3 -i staff --print-command")
        .exited(
            0,
            "s3://b/$PATH/${PATH}/" + Urls.query(Map.of("profile", System.getenv("PATH"))),
            "has colour, which Waybill does not use");
  }
}
