package dev.waybill.kit.file.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.api.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kept splits in a folder that all users share. */
class KeptClaimsTest {
  private static final TableName TABLE = new TableName(null, "t");
  private static final int STICKY_AND_OPEN = 0b1_111_111_111;

  private final Path work;
  private final KeptFolders folders;
  private final KeptClaims claims;

  KeptClaimsTest(@TempDir Path work) throws IOException {
    this.work = work;
    Path shared = Files.createDirectory(work.resolve("shared"));
    Files.setAttribute(shared, "unix:mode", STICKY_AND_OPEN);
    folders = new KeptFolders(shared, ".kept-", TableName::name);
    claims = new KeptClaims(() -> folders, loadId -> false);
  }

  @AfterEach
  void close() {
    claims.close();
  }

  @Test
  void nothingIsRemovedOrKeptBehindALink() throws IOException {
    Path other = Files.createDirectory(work.resolve("other"));
    Path file = Files.writeString(other.resolve("thesis.txt"), "text");
    Files.createSymbolicLink(folders.of(TABLE), other);

    claims.sweep();
    claims.beforeCommit(List.of(TABLE), null);

    assertThat(file).exists();
    assertThatThrownBy(() -> claims.claim(TABLE)).hasMessageContaining("is a link");
  }

  @Test
  void onlyThisUsersSplitsAreTakenUp() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a folder away");
    Path kept = Files.createDirectory(folders.of(TABLE));
    Files.writeString(kept.resolve(KeptFolder.HEADING), "plan");
    try (KeptClaims own = new KeptClaims(() -> folders, loadId -> false)) {
      assertThat(own.claim(TABLE).heading()).isEqualTo("plan");
    }

    Files.setAttribute(kept, "unix:uid", 4242);
    claims.beforeCommit(List.of(TABLE), null);

    assertThat(kept.resolve(KeptFolder.HEADING)).exists();
    assertThatThrownBy(() -> claims.claim(TABLE)).hasMessageContaining("another user's");
  }
}
