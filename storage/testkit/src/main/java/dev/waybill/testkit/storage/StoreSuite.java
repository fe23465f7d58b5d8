package dev.waybill.testkit.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.ResolvingFileIo;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What holds for every store that lists and writes. */
public abstract class StoreSuite extends LoadSuite {
  /** More than one part. */
  protected static final int LARGE = 17 << 20;

  /** What the proxy knows a request that carries a file's bytes by. */
  protected String uploads() {
    return "^PUT ";
  }

  @Test
  void listsByPrefixAcrossPages() {
    List<String> keys = List.of("d/a b+c%20.csv", "d/e/é=1.csv", "d/x", "d/y", "d/z");
    keys.forEach(key -> bucket.put(key, key));
    bucket.put("dx", "other");
    try (ObjectStore store = open(bucket.url("") + "&page_size=2")) {
      List<StoredObject> listed = store.list("d/").toList();
      assertThat(listed).map(StoredObject::key).isEqualTo(keys);
      assertThat(bucket.proxy().requests()).hasSizeGreaterThanOrEqualTo(3);
      for (StoredObject object : listed) {
        assertThat(store.read(object)).hasBinaryContent(bucket.get(object.key()));
        store.verifyUnchanged(object);
      }
    }
  }

  @Test
  void servesAsAFileIo() throws IOException {
    try (LoadScope scope = new LoadScope(Resources.of(1, null, null, null), false, cancellation)) {
      ResolvingFileIo driver = new ResolvingFileIo(scope.context());
      String table = driver.adopt(bucket.url("t/"));
      FileIo io = driver.portable(List.of(table)).open(scope.context());
      Path first = Files.writeString(folder.resolve("first"), "abcdef");
      Path second = Files.writeString(folder.resolve("second"), "other");

      io.put(first, table + "a");
      io.put(second, table + "k=1/b");

      assertThat(bucket.keys()).containsExactly("t/a", "t/k=1/b");
      assertThat(io.children(table).folders()).containsExactly(table + "k=1/");
      assertThat(io.list(table).get(0).open(2, 3)).hasContent("cde");
      io.delete(table + "a");
      assertThat(io.stat(table + "a")).isNull();
    }
  }

  @Test
  void givesUpOnAStoreThatStaysBusy() {
    bucket.proxy().answer("", FaultProxy.ALWAYS, 503);
    assertThat(refusal(ErrorCode.SOURCE_FAILED, () -> run(Load.from(bucket.url("a.csv")))))
        .contains("a.csv", "503", "(4 attempts); try again later");
    assertThat(bucket.proxy().requests()).hasSize(4);
  }

  @Test
  void namesAMissingBucket() {
    String url = bucket.url("a.csv").replaceFirst("//[^/]+", "//absent");
    assertThat(refusal(ErrorCode.SOURCE_NOT_FOUND, () -> run(Load.from(url))))
        .contains("://absent/", "there is no such", "; check its name");
  }

  @Test
  void loadsAFolderWithItsPartitionsAndFetchesOnlyThoseThatMatch() {
    bucket.put("sales/year=2024/a.csv", "id\n1\n");
    bucket.put("sales/year=2025/a.csv", "id\n2\n");
    bucket.put("sales/year=2025/_temporary/b.csv", "id\n3\n");
    bucket.put("sales/_SUCCESS", "");
    bucket.put("sales_old/a.csv", "id\n4\n");
    run(Load.from(bucket.url("sales")).where("year = 2025"));
    assertThat(rows("SELECT id || '|' || year FROM sales")).containsExactly("2|2025");
    assertThat(bucket.proxy().requests()).noneMatch(head -> head.matches("(?s)GET \\S*2024.*"));
  }

  @Test
  void loadsWhatAPatternMatches() {
    List<String> keys =
        List.of("a1.csv", "a22.csv", "a3.csv/part.csv", "a[1].csv", "d/a4.csv", "d/e/a5.csv");
    keys.forEach(key -> bucket.put("in/" + key, "name\n" + key + "\n"));
    run(Load.from(bucket.url("in/a?.csv") + "&page_size=2").table("one"));
    run(Load.from(bucket.url("in/d/**/*.csv")));
    run(Load.from(bucket.url("in/a[1].csv")).table("literal"));
    assertThat(rows("FROM one")).containsExactly("a1.csv", "a3.csv/part.csv");
    assertThat(rows("FROM d")).containsExactly("d/a4.csv", "d/e/a5.csv");
    assertThat(rows("FROM literal")).containsExactly("a[1].csv");
    assertThat(refusal(ErrorCode.SOURCE_NOT_FOUND, () -> run(Load.from(bucket.url("in/*.json")))))
        .contains("no object matches", "/in/*.json; check the pattern");
  }

  @Test
  void uploadsReplacesAndDeletes() throws IOException {
    try (ObjectStore store = open(bucket.url(""))) {
      for (int size : new int[] {0, 1000, LARGE}) {
        bucket.proxy().answer(uploads(), 1, 503);
        store.upload(file(noise(size)), "out/a é+.bin");
        assertThat(Arrays.mismatch(bucket.get("out/a é+.bin"), noise(size))).isEqualTo(-1);
      }
      store.delete("out/a é+.bin");
      store.delete("out/a é+.bin");
      assertThat(bucket.keys()).isEmpty();
    }
  }

  @Test
  void uploadsOnlyIfAbsent() throws IOException {
    try (ObjectStore store = open(bucket.url(""))) {
      assertThat(store.uploadIfAbsent(file(noise(10)), "a")).isTrue();
      assertThat(store.uploadIfAbsent(file(noise(20)), "a")).isFalse();
      assertThat(store.uploadIfAbsent(file(noise(LARGE)), "a")).isFalse();
      assertThat(bucket.get("a")).isEqualTo(noise(10));
    }
  }

  @Test
  void replacesOnlyTheVersionThatItSaw() throws IOException {
    bucket.put("a", noise(10));
    try (ObjectStore store = open(bucket.url(""))) {
      StoredObject seen = requireNonNull(store.stat("a"));
      assertThat(store.uploadIfUnchanged(file(noise(20)), seen)).isTrue();
      assertThat(store.uploadIfUnchanged(file(noise(30)), seen)).isFalse();
      assertThat(store.uploadIfUnchanged(file(noise(LARGE)), seen)).isFalse();
      assertThat(bucket.get("a")).isEqualTo(noise(20));
    }
  }

  @Test
  void knowsItsOwnUploadAfterALostReply() throws IOException {
    try (ObjectStore store = open(bucket.url(""))) {
      bucket.proxy().loseReply(uploads(), 1);
      assertThat(store.uploadIfAbsent(file(noise(10)), "a")).isTrue();
      assertThat(bucket.get("a")).isEqualTo(noise(10));
    }
  }

  @Test
  void aFailedOrCancelledUploadLeavesTheOldObject() throws IOException {
    bucket.put("a", noise(10));
    Path large = file(noise(LARGE));
    try (ObjectStore store = open(bucket.url(""))) {
      bucket.proxy().answer(uploads(), FaultProxy.ALWAYS, 403);
      assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> store.upload(large, "a")))
          .contains("cannot write", "403");
      bucket.proxy().reset();
      bucket.proxy().before(uploads(), 1, cancellation::cancel);
      refusal(ErrorCode.CANCELLED, () -> store.upload(large, "a"));
    }
    assertThat(bucket.keys()).containsExactly("a");
    assertThat(bucket.get("a")).isEqualTo(noise(10));
  }

  @Test
  void takesATableAndGivesItBack() {
    for (int rows : new int[] {5, 3}) {
      Load.query("SELECT range AS id, 'n' || range AS note FROM range(" + rows + ")")
          .to(bucket.url("out/"))
          .table("t")
          .mode(Mode.REPLACE)
          .verifyValues()
          .run();
    }
    assertThat(bucket.keysWithoutHistory()).singleElement().asString().startsWith("out/t/part-");
    Load.from(bucket.url("out/t/")).select("note").to(bucket.url("notes.csv")).run();
    assertThat(bucket.get("notes.csv")).asString(UTF_8).isEqualTo("\"note\"\nn0\nn1\nn2\n");
  }

  @Test
  @Timeout(value = 40, threadMode = SEPARATE_THREAD)
  void aStuckUploadIsRepeatedAndASlowOneIsLeftAlone() throws IOException {
    byte[] content = noise(15 << 20);
    Path file = file(content);
    String withBytes = "(?is)" + uploads() + ".*content-length: " + content.length;
    bucket.proxy().stall(withBytes, 1);
    // In all, it takes longer than a request may be silent.
    bucket.proxy().throttle(withBytes, 9);
    try (WaitLog log = new WaitLog(4);
        ObjectStore store = open(bucket.url(""))) {
      store.upload(file, "a");
      assertThat(log.lines()).anyMatch(line -> line.endsWith("no answer to a request yet"));
    }
    assertThat(Arrays.mismatch(bucket.get("a"), content)).isEqualTo(-1);
  }
}
