package dev.waybill.motherduck;

import dev.waybill.testkit.ResumeSuite;
import dev.waybill.testkit.TestTarget;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

class EndpointResumeTest extends ResumeSuite {
  @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

  @Override
  protected TestTarget target() {
    return service;
  }

  @Override
  protected List<String> leftovers() {
    return service.query(
        "SELECT table_name FROM duckdb_tables() WHERE regexp_matches(table_name, 'kept_|stage_') UNION ALL SELECT table_name FROM _waybill.parts UNION ALL SELECT id FROM _waybill.running");
  }
}
