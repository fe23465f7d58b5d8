package dev.waybill.folder;

import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/**
 * Files as a source are tested in the module {@code library}, which has a target to read them into.
 */
@SystemUnderTest("Folder")
@Except(
    test = "aDatabasesFinishedTablesAreKeptAndTheOthersStartAgain",
    because =
        "this module cannot read a DuckDB file; StoreConformanceTest in storage/s3 runs the case")
@Except(
    test = "theCopyEqualsItsSourceAfterEachNight",
    because = "No database can be a source in this module; see SyncKillIT")
class FolderConformanceTest extends TargetConformance {
  private final Path folder;

  FolderConformanceTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Override
  protected TestTarget target() {
    return new FilesTestTarget(folder, "out/");
  }
}
