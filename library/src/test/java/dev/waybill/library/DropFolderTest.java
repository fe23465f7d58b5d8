package dev.waybill.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.Replay;
import dev.waybill.State;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.files.format.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder into which others put files, loaded night after night. */
final class DropFolderTest {
  @TempDir Path folder;
  private Sandbox box;
  private Path inbox;

  @BeforeEach
  void makeInbox() throws IOException {
    box = new Sandbox(folder);
    inbox = Files.createDirectory(folder.resolve("in"));
  }

  private Load night() {
    return box.load(inbox.toString()).newFiles();
  }

  private List<String> rows() {
    return box.query("SELECT id, qty FROM t ORDER BY ALL");
  }

  @Test
  void aChangedFileIsRefusedUntilItsFateIsChosen() {
    box.file("in/a.csv", "id,qty\n1,10\n2,20");
    night().run();
    box.file("in/a.csv", "id,qty\n1,10\n2,2000\n");

    assertThat(box.refusal(night())).contains("--changed-files replace|append|skip");
    assertThat(box.refusal(night().changedFiles(ChangedFiles.REPLACE)))
        .contains("--mode recreate --new-files --changed-files replace");
    night().changedFiles(ChangedFiles.REPLACE).mode(Mode.RECREATE).run();
    box.file("in/a.csv", "id,qty\n3,3\n");
    night()
        .changedFiles(ChangedFiles.APPEND)
        .fileOptions(options -> options.withFilename(true))
        .run();

    assertThat(rows()).containsExactly("1|10", "2|2000", "3|3");
  }

  @Test
  void aMergeTakesBackTheRowsThatACorrectedFileLacks() {
    Load load = night().mode(Mode.MERGE).key("id").changedFiles(ChangedFiles.REPLACE);
    box.file("in/a.csv", "id,qty\n1,10\n2,20\n");
    box.file("in/b.csv", "id,qty\n3,30\n");
    load.run();
    box.file("in/a.csv", "id,qty\n2,222\n");

    load.run();

    assertThat(rows()).containsExactly("2|222", "3|30");
  }

  @Test
  void filesAreKnownByTheirContentToo() throws IOException {
    box.file("in/a.csv", "id,qty\n1,10\n");
    night().run();
    inbox = Files.move(inbox, folder.resolve("in2"));
    Files.setLastModifiedTime(inbox.resolve("a.csv"), FileTime.fromMillis(0));
    box.file("in2/b.csv", "id,qty\n2,20\n");

    night().run();

    assertThat(rows()).containsExactly("1|10", "2|20");
  }

  @Test
  void anEmptyInboxIsNoFailureAndABrokenFileWaitsUntilItChanges() throws IOException {
    assertThat(night().run().rowsLoaded()).isZero();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(("id,qty\n" + "2,20\n".repeat(50_000)).getBytes(UTF_8));
    }
    box.file("in/a.csv", "id,qty\n1,10\n");
    box.file("in/b.csv.gz", Arrays.copyOf(packed.toByteArray(), packed.size() - 20));
    assertThat(box.refusal(night())).contains("b.csv.gz");

    night().rejects(box.rejectsFile()).run();
    assertThat(rows()).containsExactly("1|10");
    assertThat(box.rejects("*")).singleElement().asString().contains("b.csv.gz");
    assertThat(Sandbox.run(night()).notices())
        .singleElement()
        .asString()
        .contains("until it changes");

    box.file("in/b.csv.gz", packed.toByteArray());
    assertThat(night().run().rowsLoaded()).isEqualTo(50_000);
  }

  @Test
  void aNewFileIsLoadedWhateverItsCursorSays() {
    box.file("in/a.csv", "id,qty,at\n1,10,2021-06-01\n");
    night().cursor("at").run();
    box.file("in/b.csv", "id,qty,at\n2,20,2020-01-01\n");

    night().cursor("at").run();

    assertThat(rows()).containsExactly("1|10", "2|20");
  }

  @Test
  void anotherFoldersRowsAreNotHiddenByTheCursor() throws IOException {
    Files.createDirectory(folder.resolve("us"));
    box.file("in/a.csv", "id,qty\n1,10\n5000,10\n");
    box.load(inbox.toString()).cursor("id").run();
    Load other = box.load(box.file("us/a.csv", "id,qty\n2,20\n")).cursor("id");

    assertThat(box.refusal(other)).contains("--cursor-name");
    other.cursorName("us").run();

    assertThat(rows()).containsExactly("1|10", "2|20", "5000|10");
  }

  @Test
  void anEmptiedTableIsRefusedUntilItIsResetOrDrained() {
    box.file("in/a.csv", "id,qty\n1,10\n");
    night().run();
    State state = State.of(folder.resolve("test.duckdb").toString()).table("t");
    box.query("DROP TABLE t; CREATE TABLE t (id BIGINT, qty BIGINT)");
    assertThat(box.refusal(night())).contains("--reset", "--drained");
    state.reset();
    assertThat(night().run().rowsLoaded()).isOne();

    box.query("TRUNCATE t");
    state.drained();
    box.file("in/b.csv", "id,qty\n2,20\n");
    night().run();

    assertThat(rows()).containsExactly("2|20");
  }

  @Test
  void aShareOfRowsMayBeBadAndTheMendedOnesAreReplayedOnce() throws IOException {
    box.file("in/a.csv", "id;qty\n1;1,5\n2;2,5\n3;3,5\n4;4,5;oops\n");
    Load load = night().rejects(box.rejectsFile());
    assertThat(box.refusal(load.maxRejectsPercent(20))).contains("20%");
    load.maxRejectsPercent(25).run();
    Supplier<Waybill> replay =
        () -> Replay.of(box.rejectsFile()).run(each -> each.to(folder.resolve("test.duckdb")));
    assertThatThrownBy(replay::get).hasMessageContaining("rejects.out.jsonl line 1");

    Files.writeString(box.rejectsFile(), Files.readString(box.rejectsFile()).replace(";oops", ""));

    assertThat(replay.get().rowsLoaded()).isOne();
    Files.writeString(
        box.rejectsFile(), Files.readString(box.rejectsFile()).replace("4;4,5", "4;4,50"));
    assertThat(replay.get().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    assertThat(box.query("SELECT count(*), sum(qty)::DOUBLE FROM t")).containsExactly("4|12.0");
  }

  @Test
  void aNestedRecordGainsAKey() {
    box.file("in/a.jsonl", "{\"id\":1,\"at\":{\"x\":1}}\n");
    night().run();
    box.file("in/b.jsonl", "{\"id\":2,\"at\":{\"x\":2,\"y\":\"up\"}}\n");

    assertThat(box.refusal(night())).contains("--evolve");
    night().evolve().run();

    assertThat(box.query("SELECT t.at.x, t.at.y FROM t ORDER BY id"))
        .containsExactly("1|NULL", "2|up");
  }

  @Test
  void aFileThatMovesWithItsFolderAndChangesIsAChangedFile() throws IOException {
    box.file("in/a.csv", "id,qty\n1,10\n");
    box.file("in/b.csv", "id,qty\n2,20\n");
    night().changedFiles(ChangedFiles.REPLACE).run();
    inbox = Files.move(inbox, folder.resolve("in2"));
    box.file("in2/a.csv", "id,qty\n1,111\n");

    night().changedFiles(ChangedFiles.REPLACE).run();

    assertThat(rows()).containsExactly("1|111", "2|20");
  }

  @Test
  void aBadValueKeepsItsStoredRowAndStopsNoDelete() {
    Load load =
        box.load(box.file("t.csv", "id,qty\n1,10\n2,20\n3,30\n"))
            .mode(Mode.MERGE)
            .key("id")
            .deletes(Deletes.HARD);
    load.run();
    box.file("t.csv", "id,qty\n1,x\n2,20\n");

    load.rejects(box.rejectsFile()).run();

    assertThat(rows()).containsExactly("1|10", "2|20");
  }
}
