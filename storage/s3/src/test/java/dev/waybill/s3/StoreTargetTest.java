package dev.waybill.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.testkit.storage.FaultProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTargetTest extends BucketTest {
  private static final String LARGE =
      "SELECT range AS id, sha256(range::VARCHAR) AS a, sha1(range::VARCHAR) AS b FROM range(100000)";

  private Load ids(int from, int to, Mode mode) {
    return Load.query("SELECT range AS id, range % 2 AS odd FROM range(" + from + ", " + to + ")")
        .to(bucket.url("out/"))
        .table("s.t")
        .mode(mode);
  }

  private List<String> stored() throws IOException {
    return sql("SELECT id FROM '%s/**/*.parquet' ORDER BY id".formatted(download("out/s/t")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.parquet", "x.csv.gz", "x.jsonl"})
  void writesOneObject(String key) throws IOException {
    run(ids(0, 3, Mode.CREATE).to(bucket.url(key)).verifyValues());
    refusal(ErrorCode.TABLE_EXISTS, ids(0, 1, Mode.CREATE).to(bucket.url(key)));
    refusal(ErrorCode.CHECK_FAILED, ids(0, 1, Mode.REPLACE).to(bucket.url(key)).check("id > 0"));
    assertThat(sql("SELECT id FROM '" + download(key) + "'")).containsExactly("0", "1", "2");
    Waybill replace =
        run(ids(5, 7, Mode.REPLACE).to(bucket.url(key)).tempLimit(MEGABYTE).verifyValues());
    assertThat(replace.tables().get(0).rowsRemoved()).isEqualTo(3);
    assertThat(sql("SELECT id FROM '" + download(key) + "'")).containsExactly("5", "6");
    assertThat(ids(5, 7, Mode.CREATE).to(bucket.url(key)).verify()).allMatch(Comparison::equal);
    assertThat(bucket.keys()).containsExactly(key);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.xlsx", "x.arrow"})
  void writesOneObjectFromBatches(String key) {
    run(ids(0, 3, Mode.CREATE).to(bucket.url(key)));
    run(ids(5, 7, Mode.REPLACE).to(bucket.url(key)).tempLimit(MEGABYTE).verifyValues());
    run(Load.from(bucket.url(key)).to(database()).table("t"));
    assertThat(sql("SELECT id FROM t ORDER BY id")).containsExactly("5", "6");
    assertThat(bucket.keys()).containsExactly(key);
  }

  @Test
  void refusesOneObjectThatOutgrowsTheLimitOrAMissingBucket() {
    Load load = Load.query(LARGE).to(bucket.url("x.csv")).tempLimit(MEGABYTE);
    assertThat(refusal(ErrorCode.LIMIT_EXCEEDED, load)).contains("load into a folder");
    assertThat(bucket.keys()).isEmpty();
    load.to(bucket.url("x.csv").replace(bucket.name(), "missing"));
    assertThat(refusal(ErrorCode.SOURCE_NOT_FOUND, load)).contains("create it");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out/s/t/", "out/s/t/*/*.parquet"})
  void aReaderSeesAllOfALoadThatCommitsJustAfterItsListing(String source) {
    run(ids(0, 2, Mode.CREATE).outputOptions(new OutputOptions(List.of("odd"), null, null)));
    String last = bucket.keysWithoutHistory().get(1);
    byte[] content = bucket.get(last);
    try (ObjectStore store =
        ObjectStore.open(StoreUrl.parse(Location.of(bucket.url(""))), new Cancellation())) {
      store.delete(last);
    }
    bucket.proxy().before("^GET .*_waybill", 1, () -> bucket.put(last, content));
    run(Load.from(bucket.url(source)).to(database()).table("t"));
    assertThat(sql("SELECT id FROM t ORDER BY id")).containsExactly("0", "1");
  }

  @Test
  void createsAppendsAndReplacesPartitionedTables() throws IOException {
    bucket.put("out/s/t/notes.md", "kept");
    OutputOptions byOdd = new OutputOptions(List.of("odd"), null, null);
    run(ids(0, 2, Mode.CREATE).outputOptions(byOdd).verifyValues().check("odd = id % 2"));
    refusal(ErrorCode.TABLE_EXISTS, ids(0, 2, Mode.CREATE));
    refusal(ErrorCode.TABLE_EXISTS, ids(0, 2, Mode.CREATE).table("s"));
    run(ids(2, 3, Mode.APPEND).check("count(*) = 1"));
    run(ids(0, 0, Mode.APPEND).verifyValues());
    assertThat(stored()).containsExactly("0", "1", "2");
    assertThat(bucket.keys()).filteredOn(key -> key.contains("/odd=")).hasSize(3);
    assertThat(ids(0, 3, Mode.CREATE).verify()).allMatch(Comparison::equal);
    assertThat(ids(0, 4, Mode.CREATE).verify()).noneMatch(Comparison::equal);

    run(
        Load.from(bucket.url("out/s/t/*/*.parquet"))
            .where("id > 0")
            .to(bucket.url("out/"))
            .table("s.t")
            .mode(Mode.REPLACE));
    assertThat(stored()).containsExactly("1", "2");
    assertThat(bucket.keysWithoutHistory()).hasSize(2).contains("out/s/t/notes.md");
  }

  @Test
  void theExtremesOfEveryTypeGoThereAndBackAsOnADisk() throws IOException {
    Load extremes =
        Load.query("SELECT * EXCLUDE (hugeint, uhugeint) FROM test_all_types()").table("t");
    run(extremes.to(folder + "/local/"));
    run(extremes.to(bucket.url("out/")));
    run(Load.from(bucket.url("out/t/")).to(folder + "/back/"));
    String rows = "SELECT t::VARCHAR FROM '%s/*.parquet' t";
    List<String> expected = sql(rows.formatted(folder + "/local/t"));
    assertThat(sql(rows.formatted(download("out/t")))).hasSize(3).isEqualTo(expected);
    assertThat(sql(rows.formatted(folder + "/back/t"))).isEqualTo(expected);
  }

  @Test
  void anAppendKeepsNotNull() throws IOException {
    sql("CREATE TABLE t (id BIGINT NOT NULL); INSERT INTO t VALUES (1)");
    run(Load.from(database()).to(bucket.url("out/")).table("s.t"));
    Load nulls = ids(2, 4, Mode.APPEND).select("nullif(id, 2) AS id");
    refusal(ErrorCode.VALUE_REFUSED, nulls);
    run(nulls.rejects(folder.resolve("rejects.jsonl")).verifyValues());
    assertThat(stored()).containsExactly("1", "3");
  }

  @Test
  void writesAFolderOfTenTimesTheLimit() throws IOException {
    Load load = Load.query(LARGE).to(bucket.url("out/")).table("t").tempLimit(MEGABYTE);
    assertThat(peakScratch(load.check("count(*) = 100000"))).isBetween(1L, MEGABYTE);
    assertThat(bucket.keys().stream().mapToLong(key -> bucket.get(key).length).sum())
        .isGreaterThan(9 * MEGABYTE);
    assertThat(
            sql(
                "SELECT count(*) FROM '%s/*.parquet' f POSITIONAL JOIN (%s) q WHERE f = q"
                    .formatted(download("out/t"), LARGE)))
        .containsExactly("100000");
  }

  @Test
  void aFailedLoadLeavesNothing() {
    run(ids(0, 1, Mode.CREATE));
    List<String> before = bucket.keys();
    refusal(ErrorCode.CHECK_FAILED, ids(5, 9, Mode.REPLACE).check("id < 8"));
    assertThat(bucket.keys()).isEqualTo(before);
    bucket.proxy().answer("^PUT .*-00002.parquet", FaultProxy.ALWAYS, 503);
    refusal(
        ErrorCode.TARGET_FAILED,
        Load.query(LARGE)
            .to(bucket.url("out/"))
            .table("s.t")
            .mode(Mode.REPLACE)
            .tempLimit(MEGABYTE));
    assertThat(bucket.keys()).isEqualTo(before);
  }

  @Test
  void aLaterLoadClearsADeadOnesFilesAndNotARunningOnes() throws IOException {
    for (String load : List.of("dead", "running")) {
      put("out/s/t/part-" + load + "-00000.parquet", "SELECT 9 AS other", "");
      bucket.put(
          "out/_waybill/loads/" + load + ".load",
          "{\"version\":1,\"lease_seconds\":%s,\"folders\":[\"s/t/\"]}"
              .formatted(load.equals("dead") ? 0 : 600));
    }
    run(ids(0, 1, Mode.CREATE));
    run(ids(0, 1, Mode.REPLACE));
    assertThat(bucket.keys())
        .contains("out/s/t/part-running-00000.parquet")
        .doesNotContain("out/s/t/part-dead-00000.parquet", "out/_waybill/loads/dead.load");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLoadWhoseProcessIsGoneIsClearedAtOnce() throws IOException {
    List<String> notes = new ArrayList<>();
    bucket
        .proxy()
        .before(
            "^PUT .*\\.turn",
            1,
            () -> notes.add(new String(bucket.get(bucket.keys().get(0)), UTF_8)));
    run(ids(0, 1, Mode.CREATE));
    // Above the greatest process id that Linux gives.
    bucket.put(
        "out/_waybill/loads/killed.load",
        notes.get(0).replaceFirst("(?<=\"process\":)\\d+", "9999999"));
    put("out/s/t/part-killed-00000.parquet", "SELECT 9 AS id", "");
    run(ids(1, 2, Mode.APPEND));
    assertThat(stored()).containsExactly("0", "1");
  }

  @Test
  void waybillItselfReadsTheOldTableUntilTheCommit() {
    run(ids(0, 1, Mode.CREATE));
    Load reader = Load.from(bucket.url("out/s/t/")).to(database()).table("seen");
    bucket.proxy().before("^PUT .*\\.turn", 1, () -> run(reader));
    run(ids(5, 7, Mode.REPLACE));
    assertThat(sql("SELECT id FROM seen")).containsExactly("0");
  }

  @Test
  void aLoadThatWasTakenForDeadCannotCommit() {
    bucket
        .proxy()
        .before(
            "^PUT .*\\.turn",
            1,
            () -> {
              String note = bucket.keys().get(0);
              bucket.put(note.replace(".load", ".outcome"), "{\"version\":1,\"committed\":false}");
            });
    refusal(ErrorCode.CONFLICT, ids(0, 1, Mode.CREATE));
    assertThat(bucket.keys()).noneMatch(key -> key.endsWith(".parquet"));
  }

  @Test
  void theNextLoadFinishesAReplaceThatCouldNotRemoveTheOldFiles() throws IOException {
    run(ids(0, 1, Mode.CREATE));
    bucket.proxy().answer("^DELETE .*parquet", FaultProxy.ALWAYS, 403);
    refusal(ErrorCode.COMMIT_UNKNOWN, ids(1, 2, Mode.REPLACE));
    bucket.proxy().reset();
    bucket.proxy().loseReply("^PUT .*\\.outcome", 1);
    run(ids(2, 3, Mode.APPEND));
    assertThat(stored()).containsExactly("1", "2");
    assertThat(bucket.keysWithoutHistory()).hasSize(2);
  }

  @Test
  void ofTwoReplacesAtOnceTheLaterCommitIsRefused() throws IOException {
    run(ids(0, 1, Mode.CREATE));
    bucket.proxy().before("^PUT .*\\.turn", 1, () -> run(ids(2, 3, Mode.REPLACE)));
    refusal(ErrorCode.TARGET_LOCKED, ids(1, 2, Mode.REPLACE));
    assertThat(stored()).containsExactly("2");
  }

  @Test
  void ofTwoReplacesOfOneObjectTheLaterUploadIsRefused() throws IOException {
    run(ids(0, 3, Mode.CREATE).to(bucket.url("x.csv")));
    bucket.proxy().before("^PUT ", 1, () -> run(ids(8, 9, Mode.REPLACE).to(bucket.url("x.csv"))));

    refusal(ErrorCode.TARGET_LOCKED, ids(5, 7, Mode.REPLACE).to(bucket.url("x.csv")));

    assertThat(sql("SELECT id FROM '" + download("x.csv") + "'")).containsExactly("8");
  }

  @Test
  void aStoreWithoutIfMatchStillTakesAReplace() throws IOException {
    run(ids(0, 3, Mode.CREATE).to(bucket.url("x.csv")));
    bucket.proxy().answer("(?is)^PUT .*if-match", FaultProxy.ALWAYS, 501);

    run(ids(5, 6, Mode.REPLACE).to(bucket.url("x.csv")));

    assertThat(sql("SELECT id FROM '" + download("x.csv") + "'")).containsExactly("5");
  }
}
