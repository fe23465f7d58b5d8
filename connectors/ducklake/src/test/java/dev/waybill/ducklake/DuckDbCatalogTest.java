package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;

import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.testkit.TargetSuite;
import dev.waybill.testkit.TestTarget;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class DuckDbCatalogTest extends TargetSuite {
  private @Nullable TestLake lake;

  CatalogDialect dialect() {
    return CatalogDialect.DUCKDB;
  }

  @BeforeEach
  void makeLake(@TempDir Path folder) {
    lake = new TestLake(dialect(), folder);
  }

  @Override
  protected TestTarget target() {
    return requireNonNull(lake);
  }
}
