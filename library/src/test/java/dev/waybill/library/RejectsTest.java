package dev.waybill.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.disk.Disk;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of the file of bad rows, and of a load that has no others. */
final class RejectsTest {
  @TempDir Path folder;
  private DuckDbTestTarget target;
  private Path kept;
  private Path rejects;

  @BeforeEach
  void nameFiles() throws IOException {
    target = new DuckDbTestTarget(folder.resolve("shop.duckdb"));
    kept = Files.createDirectory(folder.resolve("kept"));
    rejects = kept.resolve("bad.jsonl");
  }

  private Load load(String name, String rows) throws IOException {
    return Load.from(Files.writeString(folder.resolve(name + ".csv"), "id\n" + rows))
        .to(target.location())
        .type("id", "INTEGER")
        .mode(Mode.APPEND)
        .rejects(rejects);
  }

  /** The raw text of the rows, by their file. */
  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (Path file : Disk.children(kept)) {
      contents.put(
          Disk.name(file), Files.readString(file).replaceAll(".*\"raw\":\"([^\"]*)\".*}\n", "$1"));
    }
    return contents;
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  @Test
  void earlierRowsMoveAsideUnderTheirLoadsIdAndTheModeStays() throws IOException {
    Load load = load("t", "1\nfirst\n").newFiles();
    String id = load.run().loadId();
    assertThat(mode(rejects)).isEqualTo("rw-------");
    Files.setPosixFilePermissions(rejects, PosixFilePermissions.fromString("rw-r-----"));

    load.run();
    load.run();

    assertThat(contents()).isEqualTo(Map.of("bad.jsonl", "", "bad." + id + ".jsonl", "first"));
    assertThat(mode(rejects)).isEqualTo("rw-r-----");
    assertThat(mode(kept.resolve("bad." + id + ".jsonl"))).isEqualTo("rw-r-----");
  }

  @Test
  void rowsThatNameNoLoadOrTheSameOneAreKeptToo() throws IOException {
    Files.setLastModifiedTime(
        Files.writeString(rejects, "mine"), FileTime.from(Instant.parse("2031-02-03T04:05:06Z")));

    for (String table : List.of("a", "b", "c")) {
      load(table, "1\n" + table + "\n").loadId("../x").run();
    }

    assertThat(contents())
        .isEqualTo(
            Map.of(
                "bad.20310203T040506Z.jsonl", "mine",
                "bad.%2E.%2Fx.jsonl", "a",
                "bad.%2E.%2Fx-2.jsonl", "b",
                "bad.jsonl", "c"));
  }

  @Test
  void tokensGiveEachTableAndLoadAFile() throws IOException {
    load("a", "1\nof a\n");
    load("b", "1\nof b\n");

    Waybill waybill =
        Load.from(folder + "/*.csv")
            .to(target.location())
            .table("{file}_{uuid}")
            .type("id", "INTEGER")
            .loadId("night")
            .rejects(kept.resolve("{file}_{uuid}.{load_id}.jsonl"))
            .run();

    List<String> names =
        waybill.tables().stream().map(table -> table.name() + ".night.jsonl").toList();
    assertThat(contents()).isEqualTo(Map.of(names.get(0), "of a", names.get(1), "of b"));
    assertThat(waybill.tables().get(1).rejectsFile()).isEqualTo(kept.resolve(names.get(1)));
  }

  @Test
  void loadsAtOnceLoseNoRows() throws IOException {
    List<Load> loads = new ArrayList<>();
    for (String name : List.of("a", "b", "c", "d")) {
      loads.add(load(name, "1\n" + name + "\n").to(folder + "/" + name + ".parquet"));
    }

    Threads.forEach("load", loads, loads.size(), Load::run);

    assertThat(contents().values()).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @Test
  void aFailedCommitPutsTheEarlierFileBack() throws IOException {
    load("t", "1\nfirst\n").run();
    Path out = folder.resolve("out.parquet");
    // The commit cannot take a lock that is a folder.
    Files.createDirectory(folder.resolve(".waybill-lock"));

    assertThat(TargetTestBase.refusal(load("t", "1\nsecond\n").to(out.toString())))
        .hasMessageContaining("cannot write " + out);

    assertThat(contents()).isEqualTo(Map.of("bad.jsonl", "first"));
  }

  @ParameterizedTest
  @EnumSource
  void aLoadOfWhichEveryRowIsRejectedIsRefused(Mode mode) throws IOException {
    target.execute("CREATE TABLE t AS SELECT 7 AS id");
    Load load = load("t", "one\ntwo\n").table(mode == Mode.CREATE ? "u" : "t").mode(mode);

    LoadException refusal =
        TargetTestBase.refusal(mode.isKeyed() ? load.key("id") : load.allowEmpty());

    assertThat(refusal.code()).isEqualTo(ErrorCode.NO_ROWS);
    assertThat(refusal)
        .hasMessageContainingAll("every row", "t.csv", rejects.toString())
        .hasMessageNotContaining("--allow-empty");
    assertThat(contents()).isEqualTo(Map.of("bad.jsonl", "onetwo"));
    assertThat(target.tables()).containsExactly("t");
    assertThat(target.query("FROM t")).containsExactly("7");
  }

  @Test
  void aNightWithoutNewRowsIsNotRefusedForAnOldBadOne() throws IOException {
    Load load = load("t", "1\nbad\n").cursor("id");
    load.run();

    assertThat(load.run().tables().get(0).rowsRejected()).isEqualTo(1);
  }
}
