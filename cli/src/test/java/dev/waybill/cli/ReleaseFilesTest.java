package dev.waybill.cli;

import static dev.waybill.testkit.ReleaseFixture.filesIn;
import static dev.waybill.testkit.ReleaseFixture.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.testkit.ReleaseFixture;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The folders and stores in which a release has written Parquet files, or was killed doing so. */
class ReleaseFilesTest {
  @TempDir Path folder;

  private static List<String> values(Path table) {
    return query(
        "jdbc:duckdb:",
        "SELECT v FROM read_parquet('%s/**/*.parquet') ORDER BY id".formatted(table));
  }

  private static void append(String target, String table) {
    Load.query("SELECT 9 AS id, 'nin' AS v").to(target).table(table).mode(Mode.APPEND).run();
  }

  /** What a load from the location finds. */
  private List<String> read(String source, String select) {
    Path copy = folder.resolve("copy.duckdb");
    Load.from(source).to(copy).table("t").run();
    return query("jdbc:duckdb:" + copy, "SELECT %s FROM t ORDER BY id".formatted(select));
  }

  @Test
  void aCommitThatWasKilledBetweenRenamesIsUndone() throws IOException {
    Path lake = new ReleaseFixture("journal", folder).path("lake");
    assertThat(values(lake.resolve("a"))).as("half replaced").containsExactly("one");

    append(lake + "/", "a");

    assertThat(values(lake.resolve("a"))).containsExactly("one", "two", "nin");
    assertThat(values(lake.resolve("b"))).containsExactly("one", "two");
    assertThat(lake.resolve("_waybill")).doesNotExist();
  }

  @Test
  void aFooterGivesThePartitionsTypeAndTheRequiredColumns() throws IOException {
    Path lake = new ReleaseFixture("footer", folder).path("lake");
    String row = "SELECT %s AS id, 'tri' AS v, '7' AS region";

    assertThat(read(lake + "/sales", "typeof(region)")).containsExactly("VARCHAR", "VARCHAR");
    assertThatThrownBy(
            Load.query(row.formatted("NULL::BIGINT"))
                    .to(lake + "/")
                    .table("sales")
                    .mode(Mode.APPEND)
                ::run)
        .hasMessageContainingAll("id", "NULL");
    Load.query(row.formatted(3)).to(lake + "/").table("sales").mode(Mode.APPEND).run();

    assertThat(values(lake.resolve("sales/region=7"))).containsExactly("one", "tri");
  }

  @Test
  void aViewsThirdRunRemovesTheFilesOfItsFirst() throws IOException {
    ReleaseFixture fixture = new ReleaseFixture("published", folder);
    Path reports = fixture.path("reports.duckdb");

    Load.query("SELECT 3 AS id")
        .to(reports)
        .table("runs")
        .mode(Mode.REPLACE)
        .via(fixture.path("lake") + "/")
        .publishViews()
        .run();

    assertThat(query("jdbc:duckdb:" + reports, "FROM runs")).containsExactly("3");
    assertThat(query("jdbc:duckdb:", "FROM '%s/**/*.parquet'".formatted(fixture.path("lake"))))
        .containsExactlyInAnyOrder("2", "3");
  }

  /** The store's objects are files in this folder, with their times as the objects'. */
  private Path store() throws IOException {
    return Files.createDirectories(folder.resolve("store"));
  }

  /** The load died an hour ago. */
  private Path restore(String name, S3Server.Bucket bucket) throws IOException {
    Path objects = new ReleaseFixture(name, folder).path("bucket");
    Path stored = store().resolve(bucket.name());
    for (Path file : filesIn(objects)) {
      String key = objects.relativize(file).toString();
      bucket.put(key, file);
      setAge(stored.resolve(key), Duration.ofHours(1));
    }
    return stored;
  }

  private static void setAge(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }

  @ParameterizedTest
  @CsvSource({
    "store-uncommitted, one two",
    "store-committed, one two tri",
    "store-cluster, one two"
  })
  void aKilledLoadIntoAStoreCountsOnlyIfItCommitted(String name, String rows) throws IOException {
    try (S3Server server = S3Server.over(store());
        S3Server.Bucket bucket = server.newBucket()) {
      Path table = restore(name, bucket).resolve("lake/t");
      assertThat(filesIn(table)).as("the files of both loads").hasSize(2);

      assertThat(String.join(" ", read(bucket.url("lake/t/"), "v"))).isEqualTo(rows);
      append(bucket.url("lake/"), "t");

      assertThat(String.join(" ", values(table))).isEqualTo(rows + " nin");
      assertThat(bucket.keys()).noneMatch(key -> key.matches(".*\\.(load|turn|open|upload)"));
    }
  }

  @Test
  void anUploadThatADeadLoadsTaskHasNotedNeverCounts() throws IOException {
    try (S3Server server = S3Server.over(store());
        S3Server.Bucket bucket = server.newBucket()) {
      Path stored = restore("store-cluster", bucket);
      Path note =
          filesIn(stored).stream()
              .filter(file -> file.toString().endsWith(".upload"))
              .findFirst()
              .orElseThrow();
      setAge(note, Duration.ZERO);
      String key = Files.readString(note);
      byte[] upload = bucket.get(key);

      append(bucket.url("lake/"), "t");
      bucket.put(key, upload);

      assertThat(read(bucket.url("lake/t/"), "v")).containsExactly("one", "two", "nin");
    }
  }
}
