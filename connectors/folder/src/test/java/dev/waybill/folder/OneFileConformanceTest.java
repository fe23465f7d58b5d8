package dev.waybill.folder;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class OneFileConformanceTest {
  private final Path folder;

  OneFileConformanceTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Nested
  @SystemUnderTest("One file")
  class Parquet extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new FilesTestTarget(folder, "t.parquet");
    }
  }

  @Nested
  @SystemUnderTest("One file")
  @OneRoute(Route.BATCHES)
  class Csv extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new FilesTestTarget(folder, "t.csv");
    }
  }

  @Nested
  @SystemUnderTest("One file")
  @OneRoute(Route.SQL)
  class JsonLines extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new FilesTestTarget(folder, "t.jsonl");
    }
  }
}
