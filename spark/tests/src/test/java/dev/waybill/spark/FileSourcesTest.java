package dev.waybill.spark;

import static dev.waybill.spark.Loads.assertFails;
import static dev.waybill.spark.Loads.files;
import static dev.waybill.spark.Loads.filesBelow;
import static dev.waybill.spark.Loads.lines;
import static dev.waybill.spark.Loads.orders;
import static dev.waybill.spark.Loads.parquet;
import static dev.waybill.spark.Loads.requireSame;
import static dev.waybill.spark.Loads.sql;
import static dev.waybill.spark.Loads.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that tasks read give what they give on one machine. */
class FileSourcesTest {
  @TempDir Path folder;
  private final LocalCluster cluster = new LocalCluster(2);

  private TableReport same(Path source, UnaryOperator<Load> options) {
    return requireSame(() -> options.apply(Load.from(source)), folder, cluster);
  }

  @Test
  void aLateValueInOneSplitWidensTheColumnInAll() {
    Path source =
        files(
            folder.resolve("in"),
            "csv",
            3,
            file ->
                "id,amount\n"
                    + lines(0, 60_000, i -> i + "," + (file == 2 && i == 59_000 ? "1.25" : i)));
    TableReport report = same(source, load -> load);
    assertThat(report.columns().get(1).typeName()).startsWith("DECIMAL");
    // The attempt, the profile of all values, and the load.
    assertThat(cluster.jobs()).containsExactly(3, 3, 3);
    assertThat(filesBelow(folder.resolve("spread"))).hasSize(3);
  }

  @Test
  void oneFileDecidesTheOrderOfDayAndMonthForAll() {
    Path source =
        files(
            folder.resolve("in"),
            "csv",
            2,
            file -> "id,day\n1," + (file == 0 ? "03/04/2031" : "25/04/2031") + "\n");
    same(source, load -> load.fileOptions(FileOptions.builder().encoding(UTF_8).build()));
    assertThat(sql("SELECT min(day) FROM " + parquet(folder.resolve("spread"))))
        .containsExactly("2031-04-03");
  }

  @Test
  void filesDifferInColumnsDialectAndFolders() {
    write(folder.resolve("in/year=2030/a.csv"), "Report\n\nid;name\n1;Ann\n\n2;Bo\n");
    write(folder.resolve("in/year=2031/b.csv"), "name,id,extra\nCy,3,x\nDi,4,y\n");
    write(folder.resolve("in/year=2032/c.csv"), "id,name\n5,Ed\n6,Flo\n");
    same(
        folder.resolve("in"),
        load ->
            load.fileOptions(FileOptions.builder().withFilename(true).build())
                .select("*, id * year AS product")
                .where("id <> 4")
                .verifyValues());
  }

  @Test
  void jsonKeysAndTypesAreThoseOfAllFiles() {
    List<String> records =
        List.of(
            "{\"id\":1,\"tags\":[1,2],\"at\":\"2031-01-02\"}",
            "{\"id\":2.5,\"who\":{\"name\":\"Ann\"}}",
            "{\"id\":3,\"tags\":[0.5],\"any\":{}}");
    same(files(folder.resolve("in"), "jsonl", 3, records::get), load -> load);
  }

  @Test
  void parquetFilesTakeTheTypesOfAll() throws IOException {
    Path source = Files.createDirectory(folder.resolve("in"));
    sql(
        "COPY (SELECT 1::INT AS id, [1] AS list) TO '%1$s/a.parquet'; COPY (SELECT 2.5 AS id, 'x' AS more) TO '%1$s/b.parquet'; COPY (SELECT 3::BIGINT AS id, [4::BIGINT] AS list, NULL AS more) TO '%1$s/c.parquet'"
            .formatted(source));
    same(source, load -> load.fileOptions(FileOptions.builder().withFilename(true).build()));
  }

  @Test
  void filesInAStoreAreReadByTasks() throws IOException {
    sql(
        "COPY (SELECT 1 AS id) TO '%1$s/a.parquet'; COPY (SELECT 2::BIGINT AS id, 'x' AS more) TO '%1$s/b.parquet'"
            .formatted(folder));
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      bucket.put("in/a.parquet", folder.resolve("a.parquet"));
      bucket.put("in/b.parquet", folder.resolve("b.parquet"));
      requireSame(
          () -> Load.from(bucket.url("in/")).select("id").where("more IS NULL"), folder, cluster);
    }
  }

  @Test
  void aLargeFileIsCutOnlyBetweenRecords() throws IOException {
    // Nearly every line break is inside quotes, before a line that looks like a row.
    String note = "\"" + "7,inside,\"\"q\"\"\r\n".repeat(60) + "end\"";
    Path file =
        write(
            folder.resolve("in.csv"),
            "\uFEFFid,name,note\r\n"
                + lines(0, 13_000, i -> i % 4000 == 3999 ? "ragged" : i + ",total," + note));
    List<Path> rejects =
        new ArrayList<>(List.of(folder.resolve("a.jsonl"), folder.resolve("b.jsonl")));
    TableReport report = same(file, load -> load.rejects(rejects.remove(0)));
    assertThat(cluster.tasks()).isEqualTo(3);
    assertThat(report.rowsRejected()).isEqualTo(3);
    assertThat(withoutLoadId("b.jsonl"))
        .containsExactlyInAnyOrderElementsOf(withoutLoadId("a.jsonl"));
  }

  private List<String> withoutLoadId(String rejects) throws IOException {
    return Files.readAllLines(folder.resolve(rejects)).stream()
        .map(row -> row.substring(row.indexOf(',')))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\n", "\r"})
  void titleRowsAndLineEndsDoNotMoveACut(String end) {
    String note = "é€".repeat(200);
    String text =
        "\uFEFFOrders of März\n\nid;name;note\n"
            + lines(
                0,
                13_000,
                i ->
                    i % 5 == 4 ? "" : "%s;\"a\nb\";%s".formatted(i, note + note.substring(i % 200)))
            + "13000;last;no line end";
    write(folder.resolve("in/a.csv"), "id;name;note\n");
    write(folder.resolve("in/b.csv"), text.replace("\n", end));
    write(folder.resolve("in/c.csv"), "id;name;note\n-1;x;y\n");
    TableReport report = same(folder.resolve("in"), load -> load.type("name", "VARCHAR"));
    assertThat(report.rowsLoaded()).isEqualTo(10_402);
    // Two small files, and three ranges.
    assertThat(cluster.tasks()).isEqualTo(5);
  }

  @Test
  void aBadRowStopsTheLoadAndIsNamedByItsLine() {
    Path source =
        files(
            folder.resolve("in"),
            "csv",
            3,
            file -> "id,n\n1,2\n3," + (file == 1 ? "x" : "4") + "\n");
    assertFails(
        Load.from(source).type("n", "INTEGER").to(folder + "/out/").on(cluster),
        ErrorCode.VALUE_REFUSED,
        "100001.csv line 3");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void theLimitOnRejectsIsForAllTasksTogether() {
    Path source = files(folder.resolve("in"), "csv", 3, file -> "id,n\n1,2\n3,x\n4,y\n");
    for (int most : List.of(1, 5)) {
      assertFails(
          Load.from(source)
              .type("n", "INTEGER")
              .rejects(folder.resolve("bad.jsonl"))
              .maxRejects(most)
              .to(folder + "/out/")
              .on(cluster),
          ErrorCode.TOO_MANY_REJECTS,
          "more than " + most + " row");
      assertThat(folder.resolve("bad.jsonl")).content().hasLineCount(most);
    }
  }

  @Test
  void aFileThatChangesAfterPlanningStopsTheLoad() {
    Path source = orders(folder);
    cluster.before(() -> write(source.resolve("100001.csv"), "id,shop\n1,other\n"));
    assertFails(
        Load.from(source).to(folder + "/out/").on(cluster),
        ErrorCode.SOURCE_FAILED,
        "on an executor",
        "100001.csv is missing or not as the driver saw it");
  }

  @Test
  void anAggregateIsLeftToTheDriver() {
    TableReport report =
        Load.from(orders(folder))
            .select("count(*) AS n")
            .to(folder + "/out/")
            .on(cluster)
            .run()
            .tables()
            .get(0);
    assertThat(sql("FROM " + parquet(folder.resolve("out")))).containsExactly("30");
    assertThat(report.notices())
        .anyMatch(notice -> notice.startsWith("the driver loaded this table alone"));
  }
}
