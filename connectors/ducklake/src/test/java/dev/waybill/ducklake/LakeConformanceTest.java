package dev.waybill.ducklake;

import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class LakeConformanceTest {
  private final Path folder;

  LakeConformanceTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Nested
  @SystemUnderTest("DuckLake")
  @OneRoute(Route.BATCHES)
  class SqliteCatalog extends TargetConformance {
    private final TestLake lake = new TestLake(CatalogDialect.SQLITE, folder);

    @Override
    protected TestTarget target() {
      return lake;
    }
  }

  @Nested
  @SystemUnderTest("DuckLake")
  @OneRoute(Route.SQL)
  class DuckDbCatalog extends TargetConformance {
    private final TestLake lake = new TestLake(CatalogDialect.DUCKDB, folder);

    @Override
    protected TestTarget target() {
      return lake;
    }
  }

  @Nested
  @SystemUnderTest("DuckLake")
  @OneRoute(Route.SQL)
  class PostgresCatalog extends TargetConformance {
    private final TestLake lake = new TestLake(CatalogDialect.POSTGRESQL, folder);

    @Override
    protected TestTarget target() {
      return lake;
    }
  }

  @Nested
  @SystemUnderTest("DuckLake")
  class AsSource extends SqlSourceConformance {
    private final MirroredLake lake = new MirroredLake(folder);

    @Override
    protected SqlTestSource source() {
      return lake;
    }
  }
}
