package dev.waybill.motherduck;

import dev.waybill.testkit.DatabaseSuite;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.extension.RegisterExtension;

class EndpointTargetTest extends DatabaseSuite {
  @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

  @Override
  protected TestTarget target() {
    return service;
  }
}
