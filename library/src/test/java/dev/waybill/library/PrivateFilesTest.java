package dev.waybill.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Mode;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.target.Transaction;
import dev.waybill.duckdb.DuckDbTarget;
import dev.waybill.files.disk.Disk;
import dev.waybill.testkit.DuckDbTestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows on a disk are readable by nobody who may not read their table. */
final class PrivateFilesTest {
  @TempDir Path folder;

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private static void chmod(Path path, String mode) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  private Load partitions(String keys) {
    return Load.query("SELECT 1 AS id, unnest(%s) AS k".formatted(keys))
        .to(folder + "/out/")
        .table("t")
        .outputOptions(new OutputOptions(List.of("k"), null, null));
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "REPLACE"})
  void aTablesNewFilesAreAsPrivateAsItsOldOnes(Mode mode) throws IOException {
    partitions("['open', 'secret']").run();
    Path table = folder.resolve("out/t");
    String usual = mode(Files.createFile(folder.resolve("by the umask")));
    Path secret = Disk.children(table.resolve("k=secret")).get(0);
    assertThat(mode(Disk.children(table.resolve("k=open")).get(0))).isEqualTo(usual);
    chmod(secret, "rw-------");
    chmod(table.resolve("k=secret"), "rwx------");
    chmod(table, "rwxr-x--x");

    partitions("['open', 'secret', 'new']").mode(mode).run();

    assertThat(mode(table)).isEqualTo("rwxr-x--x");
    for (String key : List.of("open", "secret", "new")) {
      Path partition = table.resolve("k=" + key);
      assertThat(mode(partition))
          .isEqualTo(key.equals("open") ? mode(folder.resolve("out")) : "rwx------");
      for (Path file : Disk.children(partition)) {
        assertThat(mode(file)).isEqualTo(key.equals("open") ? usual : "rw-------");
      }
    }
  }

  @Test
  void aReplacedFileKeepsItsGroup() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "id\n1\n");
    chmod(file, "rw-r-----");
    Assumptions.assumeTrue(Files.getOwner(file).getName().equals("root"), "needs a second group");
    Files.setAttribute(file, "unix:gid", 4711);

    Load.query("SELECT 2 AS id").to(file.toString()).mode(Mode.REPLACE).run();

    assertThat(Files.getAttribute(file, "unix:gid")).isEqualTo(4711);
    assertThat(mode(file)).isEqualTo("rw-r-----");
  }

  @Test
  void theLogOfADuckDbFileAndTheScratchFolderArePrivate() throws IOException {
    Path file = folder.resolve("shop.duckdb");
    Path log = folder.resolve("shop.duckdb.wal");
    Load.query("SELECT 1 AS id").to(file.toString()).table("t").run();
    chmod(file, "rw-------");

    try (LoadScope session =
            new LoadScope(Resources.of(1, null, folder, null), false, new Cancellation());
        DuckDbTarget target = new DuckDbTarget(file, true, session.context());
        Transaction transaction = target.begin()) {
      transaction.execute("INSERT INTO t VALUES (2)");
      transaction.commit(null);

      assertThat(log).isNotEmptyFile();
      assertThat(mode(log)).isEqualTo("rw-------");
      assertThat(mode(session.context().scratch().get())).isEqualTo("rwx------");
    }
    assertThat(Disk.children(folder)).containsExactly(file);
    assertThat(new DuckDbTestTarget(file).query("FROM t")).containsExactly("1", "2");
  }
}
