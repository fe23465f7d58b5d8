package dev.waybill.iceberg;

import dev.waybill.api.TableName;
import dev.waybill.testkit.RepeatingSuite;
import dev.waybill.testkit.TestTarget;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class IcebergRepeatingTest extends RepeatingSuite {
  private final TestCatalog catalog;

  IcebergRepeatingTest(@TempDir Path warehouse) {
    catalog = new TestCatalog(warehouse);
  }

  @Override
  protected TestTarget target() {
    return catalog;
  }

  @Override
  protected void drop(String table) {
    catalog.backend.dropTable(TestCatalog.id(TableName.parse(table)), false);
  }
}
