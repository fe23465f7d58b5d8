package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.cli.options.FileTargetOptions;
import dev.waybill.cli.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class LakeCommandTest {
  @Test
  void loadsListsAndRestores(@TempDir Path folder) {
    String lake = "ducklake:" + folder.resolve("shop.ducklake");
    assertThat(
            Outcome.of(
                    "load",
                    "--query",
                    "SELECT 1 AS id",
                    "--to",
                    lake,
                    "--table",
                    "t",
                    "--author",
                    "ann",
                    "--message",
                    "first",
                    "--json")
                .succeeded()
                .out())
        .contains("\"snapshot\":1");
    assertThat(
            Outcome.of(
                    "load",
                    "--query",
                    "SELECT 2 AS id",
                    "--to",
                    lake,
                    "--table",
                    "t",
                    "--mode",
                    "replace")
                .succeeded()
                .out())
        .containsPattern("snapshot +2");
    assertThat(
            Outcome.of("query", lake, "FROM t", "--at", "1", "--format", "jsonl").succeeded().out())
        .contains("{\"id\":1}");
    assertThat(
            Outcome.of("query", lake, "FROM t", "--at", "2999-01-01 12:00", "--format", "jsonl")
                .succeeded()
                .out())
        .contains("{\"id\":2}");
    assertThat(Outcome.of("lake", "restore", lake, "--at", "1").succeeded().out())
        .startsWith("Snapshot 3");
    assertThat(Outcome.of("lake", "snapshots", lake).succeeded().out())
        .containsPattern("ann +first +created_table");
    assertThat(Outcome.of("lake", "tables", lake, "--json").succeeded().out())
        .contains("\"table\":\"main.t\",\"rows\":1");
    assertThat(Outcome.of("lake", "files", lake).succeeded().out()).contains("main/t/ducklake-");
  }

  @Test
  void aCommaInsideATransformDoesNotEndAPartitionKey() {
    assertThat(
            CommandLine.populateCommand(
                    new FileTargetOptions(), "--partition-by", "shop,bucket(16, id),day(sold)")
                .partitionBy)
        .containsExactly("shop", "bucket(16, id)", "day(sold)");
  }

  private static String twoLoads(Path folder) {
    String lake = "ducklake:sqlite:" + folder.resolve("shop.sqlite");
    for (String rows : List.of("range(20)", "range(20, 40)")) {
      Outcome.of(
              "load",
              "--query",
              "SELECT range AS id FROM " + rows,
              "--to",
              lake,
              "--table",
              "t",
              "--mode",
              "append")
          .succeeded();
    }
    return lake;
  }

  @Test
  void upkeepReportsFilesAndBytes(@TempDir Path folder) throws IOException {
    String lake = twoLoads(folder);
    assertThat(Outcome.of("lake", "compact", lake, "--dry-run").succeeded().out())
        .matches("Would compact 2 files \\(0\\.\\dKB\\)\n");
    JsonNode done =
        Outcome.of("lake", "maintain", lake, "--older-than", "0s", "--json").succeeded().json();
    assertThat(done.at("/written/files").asInt()).isEqualTo(1);
    assertThat(done.at("/expired_snapshots").asInt()).isEqualTo(3);
    assertThat(done.at("/deleted/bytes").asLong())
        .isPositive()
        .isEqualTo(done.at("/replaced/bytes").asLong());
    Outcome.of("lake", "compact", lake, "--older-than", "1d")
        .failed(2, "--older-than is for expire, cleanup and maintain");
    Outcome.of("lake", "expire", lake, "--older-than", "7").failed(2, "--older-than");
  }

  @Test
  void printsChangesPartitionsAndDrops(@TempDir Path folder) {
    String lake = twoLoads(folder);
    assertThat(
            Outcome.of("lake", "changes", lake, "--table", "t", "--from", "2", "--format", "csv")
                .succeeded()
                .out()
                .lines())
        .hasSize(21)
        .startsWith("snapshot_id,rowid,change_type,id", "2,20,insert,20");
    Outcome.of("lake", "partition", lake, "--table", "t", "--partition-by", "bucket(2, id)")
        .succeeded();
    assertThat(Outcome.of("lake", "files", lake).succeeded().out())
        .contains("bucket=0", "bucket=1");
    Outcome.of("lake", "drop", lake).failed(2, "--table");
    Outcome.of("lake", "drop", lake, "--table", "t").succeeded();
    Outcome.of("query", lake, "FROM t").failed(2, "t");
  }
}
