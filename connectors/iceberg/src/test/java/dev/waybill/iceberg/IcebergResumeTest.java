package dev.waybill.iceberg;

import dev.waybill.api.run.DigestText;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.testkit.ResumeSuite;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

class IcebergResumeTest extends ResumeSuite {
  private static final Path TEMP = Path.of(System.getProperty("java.io.tmpdir"));

  private final Path warehouse;
  private final TestCatalog catalog;

  IcebergResumeTest(@TempDir Path warehouse) {
    this.warehouse = warehouse;
    catalog = new TestCatalog(warehouse);
  }

  @Override
  protected TestTarget target() {
    return catalog;
  }

  @Override
  protected void renameColumn(String from, String to) {
    catalog.table("t").updateSchema().renameColumn(from, to).commit();
  }

  @Override
  protected List<String> leftovers() {
    String kept =
        ".waybill-kept-"
            + DigestText.digest(System.getProperty("user.name") + " " + catalog.location() + "/?");
    try (Stream<Path> staged = Files.walk(warehouse);
        Stream<Path> temporary = Files.list(TEMP)) {
      return Stream.concat(
              staged.map(Path::toString).filter(path -> path.contains(".waybill-")),
              temporary.map(Path::toString).filter(path -> path.contains(kept)))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** All tests have one catalog's address, and so would find each other's kept splits. */
  @AfterEach
  void removeLeftovers() {
    leftovers().forEach(path -> ScratchSpace.deleteQuietly(Path.of(path)));
  }
}
