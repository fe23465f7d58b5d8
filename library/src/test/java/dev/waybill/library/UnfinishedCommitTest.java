package dev.waybill.library;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.Column;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Waybill reads from a folder while a commit renames its files, or after one was killed. */
@Timeout(120)
final class UnfinishedCommitTest {
  private static final OutputOptions BY_KEY = new OutputOptions(List.of("k"), null, null);
  private static final String OLD = "SELECT range AS id, range % 2 AS k FROM range(4)";
  private static final String NEW = "SELECT range AS id, 1 + range % 2 AS k FROM range(100, 106)";

  @TempDir Path folder;
  private Path root;

  @BeforeEach
  void loadOldRows() {
    root = folder.resolve("out");
    write(OLD, root).run();
  }

  private static Load write(String rows, Path to) {
    return Load.query(rows).to(to + "/").table("t").outputOptions(BY_KEY).jobs(1);
  }

  /** The count, and the sums of both columns. */
  private static String summary(Load load) {
    List<String> values = new ArrayList<>();
    Query.run(
        load.jobs(1),
        new Query.Receiver() {
          @Override
          public void start(List<Column> columns) {
            values.add("rows");
          }

          @Override
          public void accept(Batch batch) {
            batch.vectors().forEach(column -> values.add(column.getObject(0).toString()));
          }
        });
    return String.join(" ", values);
  }

  private static String read(String source) {
    return summary(Load.from(source).select("count(*), sum(id)::INT, sum(k)::INT"));
  }

  /** Writes the new rows and the journal of their commit, and returns its renames. */
  private List<List<String>> prepare(String kind) throws IOException {
    String own = "_waybill/load-dead/";
    write(NEW, root.resolve(own + "new")).run();
    Files.createDirectory(root.resolve(own + "old"));
    Files.createFile(root.resolve(own + "lock"));
    String added = "t/k=1/" + Disk.name(Disk.children(root.resolve(own + "new/t/k=1")).get(0));
    String retired = "t/k=1/" + Disk.name(Disk.children(root.resolve("t/k=1")).get(0));
    List<List<String>> additions =
        List.of(List.of(own + "new/" + added, added), List.of(own + "new/t/k=2", "t/k=2"));
    List<List<String>> moves =
        switch (kind) {
          case "append" -> additions;
          case "replace" -> List.of(List.of("t", own + "old/0"), List.of(own + "new/t", "t"));
          default ->
              List.of(
                  List.of("t/k=0", own + "old/0"),
                  List.of(retired, own + "old/1"),
                  additions.get(0),
                  additions.get(1));
        };
    Files.writeString(
        root.resolve("_waybill/journal.json"),
        moves.stream()
            .map(move -> "{\"from\":\"%s\",\"to\":\"%s\"}".formatted(move.get(0), move.get(1)))
            .collect(joining(",", "{\"version\":1,\"moves\":[", "]}")));
    return moves;
  }

  private void rename(List<String> move) throws IOException {
    Files.move(root.resolve(move.get(0)), root.resolve(move.get(1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "replace", "replace beside other files"})
  void afterAKillAtAnyRenameTheOldRowsAreRead(String kind) throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), root);
    for (List<String> move : prepare(kind)) {
      rename(move);

      for (String source :
          List.of(root + "/", root + "/t", root + "/t/*/*.parquet", link + "/**/*.parquet")) {
        assertThat(read(source)).as("%s after %s", source, move).isEqualTo("rows 4 6 2");
      }
      assertThat(
              summary(
                  Load.query(
                      "SELECT count(*), sum(id)::INT FROM '%s/t/k=1/*.parquet'".formatted(root))))
          .isEqualTo("rows 2 4");
      assertThat(Load.query(OLD).to(root + "/").table("t").verify())
          .singleElement()
          .matches(Comparison::equal);
      assertThat(
              Load.from(root + "/t/")
                  .to(folder + "/copy.duckdb")
                  .dryRun()
                  .run()
                  .tables()
                  .get(0)
                  .name()
                  .name())
          .isEqualTo("t");
    }
    assertThat(root.resolve("_waybill/journal.json")).as("a reader changes nothing").exists();
  }

  @Test
  void filesThatWereSetAsideAreNotNewOnceTheyAreBack() throws IOException {
    rename(prepare("replace").get(0));
    Load load = Load.from(root + "/t/").to(folder + "/copy.duckdb").mode(Mode.APPEND).newFiles();
    assertThat(load.run().rowsLoaded()).isEqualTo(4);

    write(NEW, root).mode(Mode.APPEND).run();

    assertThat(load.run().rowsLoaded()).isEqualTo(6);
  }

  @Test
  void filesThatAShellHasListedAreRefused() throws IOException {
    rename(prepare("append").get(0));

    Path file = Disk.children(root.resolve("t/k=0")).get(0);

    assertThat(TargetTestBase.refusal(Load.from(file).to(folder + "/copy.duckdb")))
        .hasMessageContaining("name the table's folder");
  }

  @Test
  void aReaderWaitsForARunningCommit() throws Exception {
    List<List<String>> moves = prepare("append");
    CompletableFuture<String> rows;
    try (CommitLock lock = CommitLock.take(root.resolve("_waybill/lock"), new Cancellation())) {
      rename(moves.get(0));
      rows = CompletableFuture.supplyAsync(() -> read(root + "/t"));
      Thread.sleep(300);
      rename(moves.get(1));
      Files.delete(root.resolve("_waybill/journal.json"));
    }

    assertThat(rows.get()).isEqualTo("rows 10 621 11");
  }

  @Test
  void aLoadStartsAgainWhenItsFilesAreReplacedUnderIt() throws Exception {
    Path kept = folder.resolve("kept");
    Path rejects = Files.createDirectory(kept).resolve("bad.jsonl");
    Load load = Load.from(root + "/t").to(folder + "/copy.duckdb").rejects(rejects);
    CompletableFuture<Waybill> copy;
    // The lock holds the load between its listing and its reading.
    try (CommitLock lock = CommitLock.take(kept.resolve(".bad.jsonl.lock"), new Cancellation())) {
      copy = CompletableFuture.supplyAsync(load::run);
      Thread.sleep(500);
      write(NEW, root).mode(Mode.REPLACE).run();
    }

    assertThat(copy.get().rowsLoaded()).isEqualTo(6);
  }

  @Test
  void readsThatMeetReplacesGiveTheOldOrTheNewRows() throws Exception {
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              // Fewer than a read's attempts, so that the last one meets no replace.
              for (int round = 0; round < 8; round++) {
                write(round % 2 == 0 ? NEW : OLD, root).mode(Mode.REPLACE).run();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(75));
              }
            });

    // Into a file, since a query that has handed over a row cannot start again.
    String copy = folder.resolve("copy.parquet").toString();
    while (!writer.isDone()) {
      Load.from(root + "/t").to(copy).mode(Mode.REPLACE).jobs(1).run();
      assertThat(read(copy)).isIn("rows 4 6 2", "rows 6 615 9");
    }
    writer.get();
  }
}
