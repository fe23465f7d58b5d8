package dev.waybill.motherduck;

import dev.waybill.testkit.ReleaseResumeSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReleaseTest extends ReleaseResumeSuite {
  @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);

  ReleaseTest() {
    super("motherduck");
  }

  @Override
  protected String restore() throws IOException {
    Files.move(fixture.path("shop.duckdb"), service.bucket().resolveSibling("shop.duckdb"));
    service.execute("SELECT 1");
    return service.location();
  }

  @Override
  protected List<String> values(String table) {
    return service.query("SELECT v FROM %s ORDER BY id".formatted(table));
  }

  @Override
  protected long keptTables() {
    return service.tables().stream().filter(table -> table.contains("kept")).count();
  }
}
