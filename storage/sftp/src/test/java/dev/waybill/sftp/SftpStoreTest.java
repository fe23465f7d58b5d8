package dev.waybill.sftp;

import static org.apache.sshd.sftp.common.SftpConstants.SSH_FXP_EXTENDED;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FXP_OPENDIR;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FXP_READ;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FXP_RENAME;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FXP_WRITE;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FX_FAILURE;
import static org.apache.sshd.sftp.common.SftpConstants.SSH_FX_PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.sftp.FaultySftp.Exchange;
import dev.waybill.testkit.WaitLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The store's contract. The shared suites cannot serve, as they inject faults into HTTP. */
class SftpStoreTest extends ServerTests {
  private static final byte[] CONTENT = new byte[300_000];

  static {
    new Random(1).nextBytes(CONTENT);
  }

  private ObjectStore store;

  @BeforeEach
  void openStore() {
    store = open(server.url("") + "&retries=3");
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  private Path local(byte[] content) throws IOException {
    return Files.write(Files.createTempFile(folder, "upload", ""), content);
  }

  private byte[] download(String key) throws IOException {
    try (InputStream content = store.read(store.stat(key))) {
      return content.readAllBytes();
    }
  }

  @Test
  void readsRangesFromAServerThatGivesLessThanAskedFor() throws IOException {
    faults.limitReads(20_000);
    put("d/a", CONTENT);
    assertThat(store.stat("d")).isNull();
    assertThat(store.stat("d/b")).isNull();
    for (int[] range : new int[][] {{0, 1}, {70_000, 40_000}, {299_992, 8}, {5, 0}, {0, 300_000}}) {
      assertThat(store.read(store.stat("~/d/a"), range[0], range[1]))
          .hasBinaryContent(Arrays.copyOfRange(CONTENT, range[0], range[0] + range[1]));
    }
  }

  @Test
  void asksForBlocksBeforeEarlierOnesHaveCome() throws IOException {
    put("a", CONTENT);
    List<Exchange> held = new ArrayList<>();
    faults.on(SSH_FXP_READ, n -> n < 10, held::add);
    faults.on(
        SSH_FXP_READ,
        n -> n == 10,
        last -> {
          last.serve();
          for (Exchange earlier : held) {
            earlier.serve();
          }
        });
    assertThat(download("a")).isEqualTo(CONTENT);
    assertThat(faults.count(SSH_FXP_READ)).isEqualTo(10);
  }

  @Test
  void downloadGoesOnAfterABreakAndAfterAStall() throws IOException {
    put("a", CONTENT);
    store.stat("a");
    faults.on(SSH_FXP_READ, n -> n == 4, Exchange::hangUp);
    assertThat(download("a")).isEqualTo(CONTENT);
    int stalled = faults.count(SSH_FXP_READ) + 4;
    faults.on(SSH_FXP_READ, n -> n == stalled, unanswered -> {});
    try (WaitLog log = new WaitLog(2);
        ObjectStore impatient = open(server.url(""))) {
      assertThat(impatient.read(store.stat("a"))).hasBinaryContent(CONTENT);
      assertThat(log.lines())
          .anyMatch(line -> line.startsWith("waiting for sftp://ann@127.0.0.1:"));
    }
  }

  @Test
  void slowReplyAndAStreamThatIsClosedEarlyKeepTheConnection() throws IOException {
    put("a", CONTENT);
    faults.on(
        SSH_FXP_READ,
        n -> n == 2,
        read -> {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(300));
          read.serve();
        });
    try (InputStream start = store.read(store.stat("a"))) {
      assertThat(start.read()).isEqualTo(Byte.toUnsignedInt(CONTENT[0]));
    }
    assertThat(download("a")).isEqualTo(CONTENT);
    assertThat(server.passwordsSeen()).isOne();
  }

  @Test
  void refusesAFileThatChangesBeforeOrWhileItIsRead() throws IOException {
    Path file = Files.setLastModifiedTime(put("a", CONTENT), FileTime.fromMillis(0));
    StoredObject listed = store.stat("a");
    faults.on(
        SSH_FXP_READ,
        n -> n == 5,
        read -> {
          Files.write(file, new byte[CONTENT.length]);
          read.serve();
        });
    assertThat(refusal(ErrorCode.SOURCE_FAILED, store.read(listed)::readAllBytes))
        .contains("/a changed while");
    assertThat(refusal(ErrorCode.SOURCE_FAILED, store.read(listed)::read))
        .contains("/a changed while");
  }

  @Test
  void listsByPrefixAndFollowsLinksButNoLoop() throws IOException {
    for (String path : List.of("d/z", "d/a b+é%20.csv", "d/e/f/x", "dx", "other/y")) {
      put(path, path);
    }
    Files.createSymbolicLink(root.resolve("d/link"), Path.of("../other"));
    Files.createSymbolicLink(root.resolve("d/nowhere"), Path.of("absent"));
    assertThat(store.list("d/"))
        .map(StoredObject::key)
        .containsExactly("d/a b+é%20.csv", "d/e/f/x", "d/link/y", "d/z");
    assertThat(store.listLevel("d").folders()).containsExactly("d/");
    assertThat(store.listLevel("d").objects()).containsExactly(store.stat("dx"));
    assertThat(store.list("absent/")).isEmpty();
  }

  @Test
  void folderThatCannotBeReadStopsAListingUnlessItIsHidden() throws IOException {
    put("d/.private/a", "");
    put("e/private/a", "");
    faults.on(SSH_FXP_OPENDIR, n -> n % 2 == 0, inner -> inner.refuse(SSH_FX_PERMISSION_DENIED));
    assertThat(store.list("d/")).isEmpty();
    assertThat(refusal(ErrorCode.ACCESS_DENIED, () -> store.list("e/")))
        .contains("e/private/; check what ann may do");
  }

  @Test
  void uploadsReplacesAndDeletes() throws IOException {
    store.upload(local(new byte[0]), "x/y/a");
    Path file =
        Files.setPosixFilePermissions(
            root.resolve("x/y/a"), PosixFilePermissions.fromString("rw-------"));
    faults.on(SSH_FXP_WRITE, n -> n == 5, Exchange::hangUp);
    store.upload(local(CONTENT), "x/y/a");
    assertThat(file).hasBinaryContent(CONTENT);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    store.delete("x/y/a");
    store.delete("x/y/a");
    assertThat(files()).isEmpty();
  }

  @Test
  void replacesOnlyTheVersionThatItSawEvenWithinASecond() throws IOException {
    assertThat(store.uploadIfAbsent(local(new byte[] {1}), "a")).isTrue();
    StoredObject seen = store.stat("a");
    assertThat(store.uploadIfAbsent(local(new byte[] {2}), "a")).isFalse();
    assertThat(store.uploadIfUnchanged(local(new byte[] {3}), seen)).isTrue();
    assertThat(store.uploadIfUnchanged(local(new byte[] {4}), seen)).isFalse();
    assertThat(root.resolve("a")).hasBinaryContent(new byte[] {3});
  }

  @Test
  void leavesAFileThatAppearsAtTheLastMoment() throws IOException {
    faults.on(
        SSH_FXP_RENAME,
        n -> true,
        rename -> {
          put("a", "theirs");
          rename.serve();
        });
    assertThat(store.uploadIfAbsent(local(CONTENT), "a")).isFalse();
    assertThat(files()).containsExactly("a");
    assertThat(root.resolve("a")).hasContent("theirs");
  }

  @Test
  void knowsItsOwnUploadAfterALostReply() throws IOException {
    faults.on(SSH_FXP_RENAME, n -> true, Exchange::loseReply);
    assertThat(store.uploadIfAbsent(local(new byte[1]), "a")).isTrue();
    faults.reset();
    // The first is the request to write to the disk.
    faults.on(SSH_FXP_EXTENDED, n -> n == 2, Exchange::loseReply);
    assertThat(store.uploadIfUnchanged(local(CONTENT), store.stat("a"))).isTrue();
    assertThat(root.resolve("a")).hasBinaryContent(CONTENT);
  }

  @Test
  void failedOrCancelledUploadLeavesOnlyTheOldFile() throws IOException {
    Path old = put("a", "old");
    faults.on(SSH_FXP_WRITE, n -> n == 10, write -> write.refuse(SSH_FX_FAILURE));
    assertThat(refusal(ErrorCode.TARGET_FAILED, () -> store.upload(local(CONTENT), "a")))
        .contains("its disk has room");
    faults.on(
        SSH_FXP_WRITE,
        n -> n == 12,
        write -> {
          cancellation.cancel();
          write.serve();
        });
    refusal(ErrorCode.CANCELLED, () -> store.upload(local(CONTENT), "a"));
    assertThat(files()).containsExactly("a");
    assertThat(old).hasContent("old");
  }

  @Test
  void serverThatCannotReplaceInOneStepTakesOnlyNewNames() throws IOException {
    SftpModuleProperties.OPENSSH_EXTENSIONS.set(server.sshd(), "statvfs@openssh.com=2");
    Path old = put("a", "old");
    assertThat(refusal(ErrorCode.TARGET_FAILED, () -> store.upload(local(CONTENT), "a")))
        .contains("cannot replace a file in one step", "remove the file first");
    assertThat(old).hasContent("old");
    Files.delete(old);
    store.upload(local(CONTENT), "a");
    assertThat(files()).containsExactly("a");
  }

  @Test
  void namesAServerThatIsNotThereOrHasNoSftp() throws IOException {
    server.sshd().setSubsystemFactories(List.of());
    assertThat(refusal(ErrorCode.CONNECTION_FAILED, () -> store.stat("a")))
        .contains("does not start SFTP");
    try (ObjectStore other = open(server.url(""))) {
      server.close();
      assertThat(refusal(ErrorCode.CONNECTION_FAILED, () -> other.stat("a")))
          .contains("accepts no connection");
    }
  }
}
