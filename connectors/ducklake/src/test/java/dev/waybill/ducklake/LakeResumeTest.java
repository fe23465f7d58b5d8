package dev.waybill.ducklake;

import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.testkit.ResumeSuite;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

class LakeResumeTest extends ResumeSuite {
  @Override
  protected TestTarget target() {
    return new TestLake(CatalogDialect.SQLITE, folder);
  }

  @Override
  protected void renameColumn(String from, String to) {
    target()
        .execute(
            "UPDATE ducklake_column SET column_name = '%s' WHERE column_name = '%s'"
                .formatted(to, from));
  }

  @Override
  protected List<String> leftovers() {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.map(Path::toString).filter(path -> path.contains(".waybill-")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
