package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.files.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lake's rows on a disk are readable by nobody who may not read their table. */
final class PrivateLakeTest {
  @TempDir Path folder;

  private List<Path> find(String part) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(path -> Disk.name(path).contains(part)).toList();
    }
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private Load load(String csv) throws IOException {
    return Load.from(Files.writeString(folder.resolve("t.csv"), csv))
        .to(new TestLake(CatalogDialect.SQLITE, folder).location())
        .mode(Mode.APPEND);
  }

  @Test
  void newFilesAreAsPrivateAsTheTablesOldOnes() throws IOException {
    load("id,k\n1,a\n").outputOptions(new OutputOptions(List.of("k"), null, null)).run();
    Files.setPosixFilePermissions(
        find(".parquet").get(0), PosixFilePermissions.fromString("rw-------"));

    // Others may then read the catalog, so it must not hold the rows either.
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.setPosixFilePermissions(
        folder.resolve("lake.ducklake"), PosixFilePermissions.fromString("rw-r--r--"));

    load("id,k\n2,a\n3,b\n").run();

    assertThat(find(".parquet"))
        .hasSize(3)
        .allSatisfy(file -> assertThat(mode(file)).isEqualTo("rw-------"));
  }

  @Test
  void keptPartsArePrivate() throws IOException {
    Load load = load("id\n1\n").resume().check("id > 1");

    assertThatThrownBy(load::run).hasMessageContaining("does not hold");

    assertThat(find(".waybill-kept-"))
        .singleElement()
        .satisfies(kept -> assertThat(mode(kept)).isEqualTo("rwx------"));
  }
}
