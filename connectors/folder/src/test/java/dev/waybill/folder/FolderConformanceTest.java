package dev.waybill.folder;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/**
 * Files as a source are tested in the module {@code library}, which has a target to read them into.
 */
class FolderConformanceTest {
  private final Path folder;

  FolderConformanceTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Nested
  @SystemUnderTest("Folder")
  @Except(
      test = "aDatabasesFinishedTablesAreKeptAndTheOthersStartAgain",
      because =
          "this module cannot read a DuckDB file; StoreConformanceTest in storage/s3 runs the case")
  class ParquetFolder extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new FilesTestTarget(folder, "out/");
    }
  }

  @Nested
  @SystemUnderTest("One file")
  class ParquetFile extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new FilesTestTarget(folder, "t.parquet");
    }
  }

  @Nested
  @SystemUnderTest("One file")
  @OneRoute(value = Route.BATCHES, otherIn = JsonLinesFile.class)
  class CsvFile extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new FilesTestTarget(folder, "t.csv");
    }
  }

  @Nested
  @SystemUnderTest("One file")
  @OneRoute(value = Route.SQL, otherIn = CsvFile.class)
  class JsonLinesFile extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new FilesTestTarget(folder, "t.jsonl");
    }
  }
}
