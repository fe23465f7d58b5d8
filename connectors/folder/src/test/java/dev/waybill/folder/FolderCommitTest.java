package dev.waybill.folder;

import static dev.waybill.folder.FilesTestTarget.names;
import static dev.waybill.folder.FilesTestTarget.query;
import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.options.OutputOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other loads, killed ones and other people's files do to a folder's commit. */
@Timeout(120)
final class FolderCommitTest {
  @TempDir Path root;

  private Load load(String table, int id) {
    return Load.query("SELECT %s AS id, 'a' AS k".formatted(id))
        .to(root.toString())
        .table(table)
        .jobs(2);
  }

  private List<@Nullable String> ids(String glob) {
    return query(
        "SELECT id FROM read_parquet(%s) ORDER BY id"
            .formatted(literal(root + "/" + glob + "/*.parquet")));
  }

  @Test
  void replaceLeavesWhatIsNotTheTablesData() throws IOException {
    OutputOptions byKey = new OutputOptions(List.of("k"), null, null);
    load("t", 1).outputOptions(byKey).run();
    Files.writeString(root.resolve("t/k=a/notes.txt"), "mine");
    Files.writeString(Files.createDirectory(root.resolve("t/backup")).resolve("x.parquet"), "mine");

    load("t", 2).outputOptions(byKey).mode(Mode.REPLACE).run();

    assertThat(ids("t/k=a")).containsExactly("2");
    assertThat(root.resolve("t/k=a/notes.txt")).hasContent("mine");
    assertThat(root.resolve("t/backup/x.parquet")).hasContent("mine");
  }

  @Test
  void theFolderThatIsReadCanBeReplaced() {
    load("t", 1).run();

    Load.from(root + "/t").select("id + 1 AS id").to(root.toString()).mode(Mode.REPLACE).run();

    assertThat(ids("**")).containsExactly("2");
  }

  @Test
  void aFolderIsATableOrASchema() {
    load("a", 1).run();
    load("b.t", 1).run();

    assertThatThrownBy(load("a.t", 2)::run).hasMessageContaining("both a table and a schema");
    assertThatThrownBy(load("b", 2)::run).hasMessageContaining("both a table and a schema");
  }

  /** A replace of two tables makes four renames. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void theNextLoadUndoesOneThatWasKilledBetweenRenames(int done) throws IOException {
    load("a", 1).run();
    load("b", 2).run();
    load("new.a", 8).run();
    load("new.b", 9).run();
    Path dead =
        Files.createDirectories(root.resolve("_waybill/load-dead/old")).resolveSibling("new");
    Files.move(root.resolve("new"), dead);
    Files.createFile(dead.resolveSibling("lock"));
    StringJoiner journal = new StringJoiner(",", "{\"version\":1,\"moves\":[", "]}");
    int step = 0;
    for (String table : List.of("a", "b")) {
      for (List<String> move :
          List.of(
              List.of(table, "_waybill/load-dead/old/" + table),
              List.of("_waybill/load-dead/new/" + table, table))) {
        journal.add("{\"from\":\"%s\",\"to\":\"%s\"}".formatted(move.get(0), move.get(1)));
        if (step++ < done) {
          Files.move(root.resolve(move.get(0)), root.resolve(move.get(1)));
        }
      }
    }
    Files.writeString(root.resolve("_waybill/journal.json"), journal.toString());

    load("a", 3).mode(Mode.APPEND).run();

    assertThat(ids("a")).containsExactly("1", "3");
    assertThat(ids("b")).containsExactly("2");
    assertThat(names(root)).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"version\":2}",
        "{\"vers",
        "{\"version\":1,\"moves\":[{\"from\":\"t\",\"to\":\"../x\"}]}"
      })
  void aJournalThatCannotBeFollowedStopsTheLoad(String journal) throws IOException {
    Files.writeString(
        Files.createDirectory(root.resolve("_waybill")).resolve("journal.json"), journal);

    assertThatThrownBy(load("t", 1)::run).hasMessageContaining("journal.json");
    assertThat(names(root)).containsExactly("_waybill");
  }

  @Test
  void aRunningLoadIsNeitherSeenNorSwept() {
    load("t", 1).run();
    Cancellation cancellation = new Cancellation();
    CompletableFuture<List<@Nullable String>> seen = new CompletableFuture<>();
    Load endless =
        Load.query("SELECT (range % 2)::INTEGER AS id FROM range(100_000_000_000)")
            .to(root.toString())
            .table("t")
            .mode(Mode.REPLACE)
            .jobs(1)
            .cancellation(cancellation)
            .onProgress(
                progress -> {
                  try {
                    List<String> running = names(root.resolve("_waybill"));
                    load("t", 2).mode(Mode.APPEND).run();
                    assertThat(names(root.resolve("_waybill"))).hasSize(1).isEqualTo(running);
                    seen.complete(ids("**"));
                  } catch (RuntimeException | AssertionError e) {
                    seen.completeExceptionally(e);
                  }
                  cancellation.cancel();
                });

    assertThatThrownBy(endless::run).hasMessageContaining("cancelled");
    assertThat(seen.join()).containsExactly("1", "2");
  }

  /** Returns the ids of those that were committed. */
  private List<String> race(Mode mode) {
    return IntStream.rangeClosed(1, 4)
        .mapToObj(
            id ->
                CompletableFuture.supplyAsync(
                    () -> outcome(id, mode), task -> new Thread(task).start()))
        .toList()
        .stream()
        .flatMap(each -> each.join().stream())
        .toList();
  }

  private Optional<String> outcome(int id, Mode mode) {
    try {
      load("t", id).mode(mode).run();
      return Optional.of(Integer.toString(id));
    } catch (LoadException e) {
      assertThat(e.code()).as(e.getMessage()).isIn(ErrorCode.TABLE_EXISTS, ErrorCode.TARGET_LOCKED);
      return Optional.empty();
    }
  }

  @Test
  void loadsAtOnceGiveASerialResult() {
    assertThat(race(Mode.CREATE)).hasSize(1).isEqualTo(ids("**"));

    assertThat(race(Mode.APPEND)).hasSize(4);
    assertThat(ids("**")).hasSize(5);

    List<String> replaced = race(Mode.REPLACE);
    assertThat(ids("**")).hasSize(1).isSubsetOf(replaced);
    assertThat(names(root)).containsExactly("t");
  }

  @Test
  void aFileInTheWayGetsOneMessage() throws IOException {
    Files.writeString(root.resolve("taken"), "mine");

    assertThatThrownBy(load("t", 1).to(root + "/taken/")::run)
        .hasMessageStartingWith("cannot write");
    assertThatThrownBy(load("t", 1).to(root + "/taken/t.csv")::run)
        .hasMessageStartingWith("cannot write");
    assertThat(root.resolve("taken")).hasContent("mine");
  }
}
