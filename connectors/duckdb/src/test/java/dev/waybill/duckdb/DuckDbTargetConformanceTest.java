package dev.waybill.duckdb;

import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

@SystemUnderTest("DuckDB")
class DuckDbTargetConformanceTest extends TargetConformance {
  private final Path file;

  DuckDbTargetConformanceTest(@TempDir Path folder) {
    file = folder.resolve("shop.duckdb");
  }

  @Override
  protected TestTarget target() {
    return new DuckDbTestTarget(file);
  }
}
