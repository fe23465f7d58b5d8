package dev.waybill.iceberg;

import dev.waybill.api.run.ScratchSpace;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class IcebergConformanceTest {
  private final Path folder;
  private final TestCatalog catalog;

  IcebergConformanceTest(@TempDir Path folder) {
    this.folder = folder;
    catalog = new TestCatalog(folder);
  }

  @Nested
  @SystemUnderTest("Iceberg")
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return catalog;
    }

    /** All tests have one catalog's address, and so would find each other's kept splits. */
    @AfterEach
    void removeLeftovers() {
      catalog.leftovers().forEach(path -> ScratchSpace.deleteQuietly(Path.of(path)));
    }
  }

  @Nested
  @SystemUnderTest("Iceberg")
  @Except(
      test = "aViewIsReadByItsName",
      because = "a view's SQL is another engine's; IcebergSourceTest has the refusal")
  class AsSource extends SqlSourceConformance {
    private final MirroredCatalog source = new MirroredCatalog(folder, catalog);

    @Override
    protected SqlTestSource source() {
      return source;
    }
  }
}
