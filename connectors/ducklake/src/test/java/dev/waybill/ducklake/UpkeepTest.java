package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.disk.Disk;
import dev.waybill.kit.file.table.MarkedFolder;
import dev.waybill.kit.file.upkeep.FileCount;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UpkeepTest {
  private static final UpkeepOptions NOW = UpkeepOptions.DEFAULT.withOlderThan(Duration.ZERO);
  private static final String ROWS = "count(*), sum(id), sum(v)";

  private final Path folder;
  private final TestLake lake;

  UpkeepTest(@TempDir Path folder) {
    this.folder = folder;
    lake = new TestLake(CatalogDialect.SQLITE, folder);
  }

  private Load ids(int from, int to, int value) {
    return lake.append(
        "SELECT range AS id, %s AS v, range %% 2 AS p FROM range(%s, %s)"
            .formatted(value, from, to));
  }

  private void threeFiles() {
    IntStream.range(0, 3).forEach(i -> ids(i * 20, i * 20 + 20, 1).run());
  }

  private static FileCount count(List<Path> files) {
    return FileCount.of(files, file -> file.toFile().length());
  }

  @Test
  void compactionJoinsEachPartitionAndKeepsThePast() {
    ids(0, 40, 1).outputOptions(new OutputOptions(List.of("p"), null, null)).run();
    ids(40, 80, 1).run();
    ids(80, 82, 1).run();
    ids(0, 60, 2).mode(Mode.MERGE).key("id").run();
    String feed = Lake.changes("t", "1", null) + " ORDER BY ALL";
    List<String> changes = lake.select(feed);

    UpkeepReport report = lake.commands().compact(UpkeepOptions.DEFAULT);

    assertThat(report.flushedRows()).as("two rows and twenty deletes").isEqualTo(22);
    assertThat(lake.commands().files(List.of()))
        .allMatch(file -> file.deleteFile() == null && file.rows() == 41)
        .extracting(file -> Path.of(file.path()).getParent().getFileName().toString())
        .containsExactlyInAnyOrder("p=0", "p=1");
    lake.commands().cleanup(NOW);
    assertThat(LongStream.rangeClosed(1, 4).mapToObj(snapshot -> lake.summary(ROWS, snapshot)))
        .containsExactly("40|780|40", "80|3160|80", "82|3321|82", "82|3321|142");
    assertThat(lake.summary(ROWS)).isEqualTo("82|3321|142");
    assertThat(lake.select(feed)).as("with their row ids").isEqualTo(changes);
    ids(81, 82, 3).mode(Mode.MERGE).key("id").run();
    assertThat(lake.select(feed)).last().asString().contains("|81|update_preimage|81|");
    CatalogRules.check(lake);
  }

  @Test
  void aDryRunChangesNothingAndSaysWhatTheRunDoes() {
    threeFiles();
    List<Path> before = lake.files();
    assertThat(lake.commands().compact(NOW.withTables("t").asDryRun()).replaced())
        .isEqualTo(count(before));
    assertThat(lake.files()).isEqualTo(before);
    ids(0, 20, 5).mode(Mode.REPLACE).run();

    UpkeepReport planned = lake.commands().maintain(NOW.asDryRun());

    assertThat(planned.deletedCount()).isEqualTo(count(before)).isEqualTo(planned.released());
    assertThat(lake.snapshots()).hasSize(5);
    assertThat(lake.commands().maintain(NOW)).isEqualTo(planned);
    assertThat(lake.snapshots()).containsExactly(4L);
    assertThat(lake.files()).hasSize(1);
    assertThat(lake.commands().maintain(NOW)).isEqualTo(UpkeepReport.NOTHING);
  }

  @Test
  void byDefaultAWeekIsKeptWithTheSnapshotThatWasCurrentThen() {
    threeFiles();
    ids(0, 20, 5).mode(Mode.REPLACE).run();
    assertThat(lake.commands().maintain(UpkeepOptions.DEFAULT).expiredSnapshots()).isZero();
    for (int snapshot = 0; snapshot <= 3; snapshot++) {
      lake.execute(
          "UPDATE ducklake_snapshot SET snapshot_time = datetime('now', '-%s days') || '+00' WHERE snapshot_id = %s"
              .formatted(snapshot == 3 ? 6 : 10 - snapshot, snapshot));
    }

    assertThat(lake.commands().maintain(UpkeepOptions.DEFAULT).deleted()).isEmpty();

    assertThat(lake.snapshots()).containsExactly(2L, 3L, 4L);
    assertThatThrownBy(() -> lake.select("FROM t AT (VERSION => 1)"))
        .hasMessageContaining("the oldest is 2");
  }

  @Test
  void cursorsAndLoadIdsOutliveTheirSnapshots() {
    ids(0, 20, 1).cursor("id").cursorName("ids").loadId("monday").run();
    ids(0, 40, 1).cursor("id").cursorName("ids").run();
    ids(0, 1, 1).table("other").run();
    lake.commands().maintain(NOW);
    assertThat(lake.snapshots()).hasSize(1);

    ids(0, 99, 1).cursor("id").cursorName("ids").loadId("monday").run();
    assertThat(ids(0, 45, 1).cursor("id").cursorName("ids").run().rowsLoaded()).isEqualTo(5);

    assertThat(lake.summary(ROWS)).isEqualTo("45|990|45");
  }

  @Test
  void aDroppedTableIsReadInThePastUntilItExpires() {
    ids(0, 20, 1).cursor("id").cursorName("ids").run();
    ids(20, 22, 1).run();
    lake.commands().drop(List.of("t"), true);
    assertThat(lake.tables()).containsExactly("t");
    assertThat(lake.commands().drop(List.of("t"), false).snapshot()).isEqualTo(3);
    assertThat(lake.tables()).isEmpty();
    assertThat(lake.select("SELECT count(*) FROM t AT (VERSION => 2)")).containsExactly("22");

    lake.commands().maintain(NOW);

    assertThat(lake.files()).isEmpty();
    assertThat(
            lake.catalog(
                "SELECT name FROM sqlite_schema WHERE name LIKE '%inlined_data_1%' UNION ALL SELECT column_name FROM ducklake_column"))
        .isEmpty();
    assertThat(ids(0, 3, 1).cursor("id").cursorName("ids").run().rowsLoaded())
        .as("its cursor went too")
        .isEqualTo(3);
  }

  @Test
  void aRegisteredFileIsDeletedOnlyByName() {
    Path exports = folder.resolve("exports");
    TestLake.query(
        "jdbc:duckdb:",
        "COPY (SELECT range AS id, range %% 2 AS p FROM range(4)) TO %s (FORMAT parquet, PARTITION_BY p)"
            .formatted(literal(exports.toString())));
    lake.commands().register(List.of(exports.toString()), "t", true);
    Path first = exports.resolve("p=0/data_0.parquet");
    Path second = exports.resolve("p=1/data_0.parquet");
    assertThat(lake.commands().cleanup(NOW.withDeleteRegistered(exports.toString())).deleted())
        .as("in use")
        .isEmpty();

    assertThat(lake.commands().maintain(NOW).notices())
        .singleElement()
        .asString()
        .contains("2 registered files", "--delete-registered");
    assertThat(first).exists();
    lake.commands().cleanup(NOW.withDeleteRegistered(first.toString()));

    assertThat(first).doesNotExist();
    assertThat(second).exists();
    assertThat(lake.summary("count(*), sum(id), sum(p)")).isEqualTo("4|6|2");
  }

  private Path plant(String name, int daysOld) throws IOException {
    Path file = Files.writeString(lake.data().resolve("main/t/" + name), "rows");
    return Files.setLastModifiedTime(
        file, FileTime.from(Instant.now().minus(Duration.ofDays(daysOld))));
  }

  @Test
  void anOrphanIsAnOldFileThatWaybillWroteForThisLakeOrOneThatIsNamed() throws IOException {
    threeFiles();
    String ending = Disk.name(lake.files().get(0)).replaceFirst(".*_", "_");
    Path orphan = plant("ducklake-" + UUID.randomUUID() + ending, 8);
    plant("ducklake-" + UUID.randomUUID() + ending, 6);
    Path ofTheExtension = plant("ducklake-" + UUID.randomUUID() + ".parquet", 8);
    plant("notes.parquet", 99);

    UpkeepReport report = lake.commands().cleanup(UpkeepOptions.DEFAULT);

    assertThat(report.deleted()).containsExactly(Map.entry(orphan.toString(), 4L));
    assertThat(report.notices())
        .singleElement()
        .asString()
        .contains(ofTheExtension.toString(), "no other lake");
    lake.commands().cleanup(UpkeepOptions.DEFAULT.withDeleteRegistered(lake.data().toString()));
    assertThat(lake.files()).hasSize(5).doesNotContain(orphan, ofTheExtension);
  }

  @Test
  void theFilesOfAnEarlierLakeAtTheSamePlaceAreNoOrphans() throws IOException {
    threeFiles();
    Files.move(folder.resolve("lake.ducklake"), folder.resolve("archive.sqlite"));
    ids(0, 20, 1).run();
    assertThat(lake.commands().cleanup(NOW).deleted()).isEmpty();
  }

  @Test
  void aCopyOfTheCatalogLeavesTheOriginalsNewFilesAlone() throws IOException {
    ids(0, 20, 1).run();
    Path copy = Files.copy(folder.resolve("lake.ducklake"), folder.resolve("copy.sqlite"));
    ids(20, 40, 1).run();
    assertThat(Lake.at("ducklake:sqlite:" + copy).cleanup(NOW).deleted()).isEmpty();
  }

  @Test
  void aRelativeDataPathIsChangedOnlyFromWhereItLeadsToTheFiles() {
    threeFiles();
    String setting = "UPDATE ducklake_metadata SET value = '%s/' WHERE key = 'data_path'";
    lake.execute(setting.formatted("target/elsewhere"));
    assertThatThrownBy(() -> lake.commands().maintain(NOW))
        .hasMessageContaining("run in the folder where the lake was made");
    assertThatThrownBy(ids(60, 80, 1)::run)
        .hasMessageContaining("run in the folder where the lake was made");
    assertThat(Path.of("target/elsewhere")).doesNotExist();

    lake.execute(setting.formatted(Path.of("").toAbsolutePath().relativize(lake.data())));
    assertThat(lake.commands().maintain(NOW).deleted()).hasSize(3);
    assertThat(lake.summary(ROWS)).isEqualTo("60|1770|60");
  }

  @Test
  void theFilesOfARunningLoadStayAndThoseOfADeadOneGo() throws IOException {
    threeFiles();
    Path placed;
    try (LoadScope scope =
        new LoadScope(Resources.of(1, null, null, null), false, new Cancellation())) {
      OpenLake open =
          OpenLake.existing(
              new CatalogAddress(Location.of(lake.location()), scope.context()),
              LakeOptions.DEFAULT);
      PendingFiles pending = new PendingFiles(open);
      MarkedFolder tasks =
          (MarkedFolder) pending.taskArea(open.metadata().tables().get(0).folder());
      placed = plant(tasks.mark() + "1.parquet", 1);
      ids(60, 80, 1).run();
      assertThat(lake.commands().cleanup(NOW).deleted()).isEmpty();
      pending.close(CommitOutcome.UNKNOWN);
      assertThat(placed).exists();
    }
    ids(80, 100, 1).run();
    assertThat(placed).doesNotExist();
    assertThat(lake.tables()).containsExactly("t");
  }

  record Row(long id, int v, long p) {}

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "MERGE", "REPLACE"})
  void aLoadOutlivesTheUpkeepThatRunsMeanwhile(Mode mode) {
    threeFiles();
    Iterable<Row> rows =
        () -> {
          assertThat(lake.commands().maintain(NOW).deleted()).hasSize(3);
          return LongStream.range(40, 70).mapToObj(id -> new Row(id, 2, 0)).iterator();
        };
    Load load = Load.from(rows, Row.class).to(lake.location()).table("t").mode(mode);

    (mode == Mode.MERGE ? load.key("id") : load).run();

    assertThat(lake.summary("count(*), sum(v)"))
        .isEqualTo(
            Map.of(Mode.APPEND, "90|120", Mode.MERGE, "70|100", Mode.REPLACE, "30|60").get(mode));
    CatalogRules.check(lake);
  }

  @Test
  void inAStoreAMergeThatOvertakesTheCompactionIsNotLost() {
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      LakeOptions store = new LakeOptions(bucket.url("data/"), null, null, null);
      IntStream.range(0, 3).forEach(i -> ids(i * 20, i * 20 + 20, 1).lakeOptions(store).run());
      ids(60, 62, 1).lakeOptions(store).run();
      Load sums = Load.from(lake.location()).lakeOptions(store);
      assertThat(TestLake.read(sums.select("id"))).as("files and inlined rows").hasSize(62);
      bucket
          .proxy()
          .before(
              "PUT .*\\.parquet",
              1,
              () -> ids(10, 30, 2).lakeOptions(store).mode(Mode.MERGE).key("id").run());

      lake.commands().options(store).maintain(NOW);

      assertThat(bucket.keys())
          .singleElement()
          .satisfies(
              key -> {
                Path file = Files.write(folder.resolve("only.parquet"), bucket.get(key));
                assertThat(
                        TestLake.query(
                            "jdbc:duckdb:",
                            "SELECT count(*), sum(v) FROM " + literal(file.toString())))
                    .containsExactly("62|82");
              });
    }
  }
}
