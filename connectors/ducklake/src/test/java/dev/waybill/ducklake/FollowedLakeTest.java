package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.testkit.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The many commits of a sync that follows a log must not pile up. */
@Timeout(180)
class FollowedLakeTest {
  private static final TableName TABLE = new TableName(null, "t");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"SQLITE, 36", "DUCKDB, 5", "POSTGRESQL, 5"})
  void smallFilesAreJoinedAndOldSnapshotsExpireButNoOtherWritersDo(
      CatalogDialect catalog, int commits) throws IOException {
    PostgresServer.Database source = PostgresServer.logical().newDatabase();
    source.execute(
        "create table t (id int primary key, n int); insert into t values (0, 0), (-1, 0)");
    TestLake lake = new TestLake(catalog, folder);
    Cancellation stop = new Cancellation();
    List<Waybill> done = new ArrayList<>();
    Load.from(source.url())
        .to(lake.location())
        .log()
        .cancellation(stop)
        .follow(
            Duration.ofMillis(1),
            commit -> {
              done.add(commit);
              if (done.size() == 2) {
                Load.query("SELECT 1 AS id").to(lake.location()).table("other").run();
              }
              if (done.size() == commits) {
                lake.execute(
                    "UPDATE ducklake_snapshot SET snapshot_time = '2020-01-01 00:00:00+00'");
              }
              if (done.size() > commits) {
                stop.cancel();
              } else {
                source.execute(
                    "insert into t values (%s, 0); update t set n = n + 1 where id = 0"
                        .formatted(done.size()));
              }
            },
            failure -> {
              throw failure;
            });
    source.drop();

    assertThat(lake.values(TABLE, "id", DataType.INTEGER))
        .hasSize(commits + 2)
        .doesNotHaveDuplicates();
    assertThat(lake.values(TABLE, "n", DataType.INTEGER)).contains(Integer.toString(commits));
    // The lake's first, the sync's first, the other load's, the last old one, and the latest.
    assertThat(lake.catalog("SELECT snapshot_id FROM ducklake_snapshot")).hasSize(5);
    assertThat(lake.catalog("SELECT key FROM ducklake_tag WHERE key LIKE 'waybill.load%'"))
        .hasSize(3);
    assertThat(
            lake.catalog(
                "SELECT path FROM ducklake_data_file WHERE end_snapshot IS NULL AND table_id = 1"))
        .hasSizeLessThan(12);
    assertThat(lake.catalog("SELECT path FROM ducklake_files_scheduled_for_deletion")).isEmpty();
    try (Stream<Path> files = Files.walk(folder.resolve("lake.ducklake.files"))) {
      assertThat(
              files
                  .map(file -> file.getFileName().toString())
                  .filter(name -> name.endsWith(".parquet")))
          .containsExactlyInAnyOrderElementsOf(
              lake.catalog(
                  "SELECT path FROM ducklake_data_file UNION ALL SELECT path FROM ducklake_delete_file"));
    }
    Load first =
        Load.from(lake.location())
            .fromTable("t")
            .lakeOptions(new LakeOptions(null, null, null, done.get(0).snapshot().toString()));
    assertThat(first.to(folder.resolve("first.duckdb")).run().rowsLoaded()).isEqualTo(2);
  }
}
