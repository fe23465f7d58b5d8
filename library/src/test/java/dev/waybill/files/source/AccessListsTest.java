package dev.waybill.files.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Sets and reads the lists with tar, which every Linux has, unlike setfacl. */
@EnabledOnOs(OS.LINUX)
class AccessListsTest extends FileLoads {
  private static final String HEADER = "SCHILY.acl.access";
  private static final String ONE_READER =
      "user::rwx\nuser:54321:r-x\ngroup::---\nmask::r-x\nother::---\n";

  @Test
  void aReplacedFileKeepsItsList() throws Exception {
    makeWithList("t.csv");
    Load.query("SELECT 2 AS i").to(folder.resolve("t.csv")).mode(Mode.REPLACE).run();
    assertThat(folder.resolve("t.csv")).hasContent("i\n2");
    assertThat(listOf("t.csv")).isEqualTo(ONE_READER);
  }

  @Test
  void soDoesTheFolderOfAReplacedTable() throws Exception {
    Load.query("SELECT 1 AS i").to(folder).table("t").run();
    makeWithList("t/");
    Load.query("SELECT 2 AS i").to(folder).table("t").mode(Mode.REPLACE).run();
    assertThat(loaded(from("t"))).containsExactly("2");
    assertThat(listOf("t")).isEqualTo(ONE_READER);
  }

  private void makeWithList(String name) throws Exception {
    Path archive = targetFolder.resolve("list.tar");
    try (TarArchiveOutputStream out = new TarArchiveOutputStream(Files.newOutputStream(archive))) {
      TarArchiveEntry entry = new TarArchiveEntry(name);
      entry.setMode(0750);
      entry.addPaxHeader(HEADER, ONE_READER);
      out.putArchiveEntry(entry);
      out.closeArchiveEntry();
    }
    tar("-xpf", archive.toString());
    assertThat(listOf(name)).isEqualTo(ONE_READER);
  }

  private String listOf(String name) throws Exception {
    try (TarArchiveInputStream in =
        new TarArchiveInputStream(new ByteArrayInputStream(tar("-cf-", name)))) {
      return String.valueOf(in.getNextEntry().getExtraPaxHeader(HEADER));
    }
  }

  private byte[] tar(String action, String name) throws Exception {
    Process tar =
        new ProcessBuilder("tar", "--acls", "-C", folder.toString(), action, name).start();
    byte[] output = tar.getInputStream().readAllBytes();
    assertThat(tar.waitFor()).isZero();
    return output;
  }
}
