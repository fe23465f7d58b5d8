package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.Loads;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.testkit.storage.S3Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Another merge commits after this one has read the table, while it uploads its files. */
class OvertakenMergeTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "0, 2, 50, 70, 0, 20, 0, 100|42",
    "0, 20, 50, 70, 0, 20, 0, 100|60",
    "95, 110, 90, 120, 10, 20, 0, 120|60"
  })
  void itIsWorkedOutAgainAndItsWaybillIsTrue(
      int otherFrom,
      int otherTo,
      int from,
      int to,
      long inserted,
      long updated,
      long unchanged,
      String rows) {
    TestLake lake = new TestLake(CatalogDialect.SQLITE, folder);
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      LakeOptions store = new LakeOptions(bucket.url("data/"), null, null, null);
      Function<String, Load> merge =
          query ->
              lake.append("SELECT range AS id, " + query)
                  .lakeOptions(store)
                  .mode(Mode.MERGE)
                  .key("id");
      merge.apply("0 AS v FROM range(100)").run();
      bucket
          .proxy()
          .before(
              "PUT .*\\.parquet",
              1,
              merge.apply("1 AS v FROM range(%s, %s)".formatted(otherFrom, otherTo))::run);

      Waybill slower = merge.apply("2 AS v FROM range(%s, %s)".formatted(from, to)).run();

      assertThat(slower.snapshot()).isEqualTo(3);
      assertThat(slower.tables().get(0).merged())
          .isEqualTo(new MergeCounts(inserted, updated, unchanged));
      assertThat(
              lake.column(
                  "SELECT value ->> '$.tables[0].rows_updated' FROM ducklake_tag WHERE begin_snapshot = 3"))
          .containsExactly("" + updated);
      assertThat(
              TestLake.read(
                  Load.from(lake.location())
                      .lakeOptions(store)
                      .withQuery("SELECT count(*), sum(v)::BIGINT FROM t")))
          .containsExactly(rows);
      assertThat(
              Lake.at(lake.location())
                  .options(store)
                  .cleanup(UpkeepOptions.DEFAULT.withOlderThan(Duration.ZERO))
                  .deleted()
                  .keySet())
          .as("the first attempt's files are gone")
          .allMatch(path -> path.endsWith("-delete.parquet"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itIsRefusedIfItOrALaterLoadOfItsSnapshotHasReadTheTable(boolean byLaterLoad) {
    TestLake lake = new TestLake(CatalogDialect.SQLITE, folder);
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      LakeOptions store = new LakeOptions(bucket.url("data/"), null, null, null);
      Function<String, Load> merge =
          query -> lake.append(query).lakeOptions(store).mode(Mode.MERGE).key("id");
      String fresh = "SELECT range AS id, %s AS v FROM range(20)";
      merge.apply(fresh.formatted(0)).run();
      bucket.proxy().before("PUT .*/t/.*\\.parquet", 1, merge.apply(fresh.formatted(1))::run);
      Load reads = merge.apply("SELECT id, v + 5 AS v FROM t");
      List<Load> loads =
          byLaterLoad ? List.of(merge.apply(fresh.formatted(2)), reads.table("u")) : List.of(reads);

      assertThatThrownBy(() -> Loads.inOneSnapshot(loads))
          .hasMessageContaining("snapshot 2 changed table main.t");
    }
  }
}
