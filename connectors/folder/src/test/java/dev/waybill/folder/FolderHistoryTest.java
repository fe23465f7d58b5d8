package dev.waybill.folder;

import static dev.waybill.testkit.TargetTestBase.refusal;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.DataType;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The notes in a table's folder: what they hold, who sees them, and when they count. */
@Timeout(120)
final class FolderHistoryTest {
  @TempDir Path folder;

  private Path root() {
    return folder.resolve("out");
  }

  private Load load(String rows, Mode mode) {
    return Load.query(rows).to(root() + "/").table("t").mode(mode).jobs(1);
  }

  private Load upTo(int end) {
    return load("SELECT range AS id FROM range(%s)".formatted(end), Mode.APPEND)
        .cursor("id")
        .cursorName("ids");
  }

  private List<@Nullable String> ids() {
    return new FilesTestTarget(folder, "out/")
        .values(new TableName(null, "t"), "id", DataType.BIGINT);
  }

  private List<String> history() {
    return History.of(root() + "/", 100);
  }

  private List<Path> notes(String table) throws IOException {
    return Disk.children(root().resolve(table).resolve("_waybill_history"));
  }

  private Path inbox(String... files) throws IOException {
    Path inbox = Files.createDirectories(folder.resolve("inbox"));
    for (String file : files) {
      Files.writeString(inbox.resolve(file + ".csv"), "id,of_%s\n1,x\n".formatted(file.charAt(0)));
    }
    return inbox;
  }

  @Test
  void eachTableKeepsItsOwnWaybillAndTakesItAlong() throws IOException {
    Load load =
        Load.from(inbox("a", "b")).to(root() + "/").table("s.{file}").mode(Mode.APPEND).loadId("x");
    load.run();

    assertThat(history()).singleElement().asString().contains("\"s.a\"", "of_a", "\"s.b\"", "of_b");
    assertThat(notes("s/a").get(0)).content().contains("of_a").doesNotContain("of_b");

    Files.move(root().resolve("s/b"), root().resolve("moved"));
    Load.query("SELECT 0 AS id, '' AS of_b").to(root() + "/").table("s.b").loadId("y").run();

    assertThat(history().get(1)).contains("\"moved\"").doesNotContain("\"s.b\"");
    assertThat(load.run().tables())
        .filteredOn(table -> table.rowsLoaded() > 0)
        .extracting(table -> table.name().name())
        .containsExactly("b");
  }

  @Test
  void aReplaceKeepsTheHistoryAndReadersDoNotSeeIt() {
    load("SELECT 1 AS id", Mode.CREATE).loadId("first").run();
    load("SELECT 2 AS id", Mode.REPLACE).run();

    Waybill copy = Load.from(root() + "/t").to(folder + "/copy.csv").run();

    assertThat(history()).hasSize(2).last().asString().contains("first");
    assertThat(copy.tables().get(0).decisions()).noneMatch(text -> text.contains("skipped"));
    assertThat(folder.resolve("copy.csv")).hasContent("id\n2");
  }

  @Test
  void theNotesOfATableWhoseFilesWereDeletedDoNotCount() throws IOException {
    upTo(2).loadId("x").run();
    Files.delete(root().resolve("t").resolve(FilesTestTarget.names(root().resolve("t")).get(0)));

    upTo(2).loadId("x").run();

    assertThat(ids()).containsExactly("0", "1");
    assertThat(notes("t")).hasSize(1);
  }

  @Test
  void notesGrowOnlyWithWhatIsNew() throws IOException {
    Path inbox = inbox(IntStream.range(0, 200).mapToObj(i -> "a" + i).toArray(String[]::new));
    Load load = Load.from(inbox).to(root() + "/").table("t").mode(Mode.APPEND).newFiles();
    load.run();
    load.run();
    inbox("another");
    load.run();

    assertThat(load.run().rowsLoaded()).isZero();
    assertThat(notes("t")).hasSize(2);
    assertThat(Files.size(notes("t").get(1))).isLessThan(Files.size(notes("t").get(0)) / 10);
  }

  @Test
  void aPlainLoadStartsNoHistoryButStillClearsTheCursor() {
    load("SELECT 0 AS id", Mode.CREATE).run();
    assertThat(root().resolve("t/_waybill_history")).doesNotExist();

    upTo(3).mode(Mode.REPLACE).run();
    load("SELECT 9 AS id", Mode.REPLACE).run();

    upTo(2).run();

    assertThat(ids()).containsExactly("0", "1", "9");
  }

  @Test
  void aNoteIsAsPrivateAsTheMostPrivatePartition() throws IOException {
    String rows = "SELECT 1 AS id, unnest(['open', 'secret']) AS k";
    load(rows, Mode.CREATE)
        .loadId("first")
        .outputOptions(new OutputOptions(List.of("k"), null, null))
        .run();
    Files.setPosixFilePermissions(
        root().resolve("t/k=secret"), PosixFilePermissions.fromString("rwx------"));

    load(rows, Mode.APPEND).run();

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(notes("t").get(1))))
        .isEqualTo("rw-------");
  }

  @Test
  void aNoteOfALaterVersionIsRefused() throws IOException {
    upTo(1).run();
    Path note = notes("t").get(0);
    Files.writeString(note, Files.readString(note).replaceFirst("\"version\":1", "\"version\":2"));

    assertThat(refusal(upTo(2))).hasMessageContainingAll(Disk.name(note), "later version");
  }

  @Test
  void aDamagedNoteStopsItsCursorButNotTheListOfLoads() throws IOException {
    upTo(1).run();
    Path note = Files.writeString(notes("t").get(0), "");
    load("SELECT 5 AS id", Mode.APPEND).loadId("later").run();

    assertThat(history()).singleElement().asString().contains("later");
    assertThat(refusal(upTo(2))).hasMessageContainingAll(Disk.name(note), "damaged; restore it");
  }

  /** The first load has planned, and waits for the lock of its rejects while the second commits. */
  private LoadException overtaken(Load first, Load second) throws Exception {
    CompletableFuture<LoadException> refused;
    Thread[] thread = new Thread[1];
    try (CommitLock lock = CommitLock.take(folder.resolve(".bad.jsonl.lock"), new Cancellation())) {
      refused =
          CompletableFuture.supplyAsync(
              () -> refusal(first.rejects(folder.resolve("bad.jsonl"))),
              task -> {
                thread[0] = new Thread(task);
                thread[0].start();
              });
      while (!refused.isDone()
          && Stream.of(thread[0].getStackTrace())
              .noneMatch(
                  call ->
                      call.getClassName().equals(CommitLock.class.getName())
                          && call.getMethodName().equals("take"))) {
        Thread.sleep(10);
      }
      second.run();
    }
    return refused.get();
  }

  @Test
  void ofTwoLoadsAtOnceTheSecondIsRefused() throws Exception {
    upTo(1).run();
    Supplier<Load> named = () -> load("SELECT 7::BIGINT AS id", Mode.APPEND).loadId("x");

    assertThat(overtaken(upTo(3), upTo(2)).code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(overtaken(named.get(), named.get()).code()).isEqualTo(ErrorCode.CONFLICT);
    assertThat(
            overtaken(
                    load("SELECT 8 AS id, 1 AS v", Mode.APPEND).evolve(),
                    load("SELECT 9 AS id, 'a' AS v", Mode.APPEND).evolve())
                .code())
        .isEqualTo(ErrorCode.TARGET_LOCKED);
    assertThat(ids()).containsExactly("0", "1", "7", "9");
  }

  /** A replace moves the history into the new folder, exchanges the folders, and adds its note. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aKilledReplaceLeavesTheOldHistoryAndCursor(int done) throws IOException {
    String own = "_waybill/load-dead/";
    upTo(2).run();
    upTo(5).to(root().resolve(own + "new") + "/").run();
    Path note = notes(own + "new/t").get(0);
    Files.move(note, root().resolve(own + "note"));
    Files.delete(Disk.parent(note));
    Files.createDirectory(root().resolve(own + "old"));
    Files.createFile(root().resolve(own + "lock"));
    List<List<String>> moves =
        List.of(
            List.of("t/_waybill_history", own + "new/t/_waybill_history"),
            List.of("t", own + "old/0"),
            List.of(own + "new/t", "t"),
            List.of(own + "note", "t/_waybill_history/" + Disk.name(note)));
    Files.writeString(
        root().resolve("_waybill/journal.json"),
        moves.stream()
            .map(move -> "{\"from\":\"%s\",\"to\":\"%s\"}".formatted(move.get(0), move.get(1)))
            .collect(joining(",", "{\"version\":1,\"moves\":[", "]}")));
    for (List<String> move : moves.subList(0, done)) {
      Files.move(root().resolve(move.get(0)), root().resolve(move.get(1)));
    }

    assertThat(history()).singleElement().asString().contains("\"rows_loaded\":2");
    upTo(3).run();
    assertThat(ids()).containsExactly("0", "1", "2");
    assertThat(history()).hasSize(2);
  }
}
