package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.options.FileTargetOptions;
import dev.waybill.cli.testkit.Outcome;
import java.nio.file.Path;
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
}
