package dev.waybill.motherduck;

import dev.waybill.testkit.RepeatingSuite;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.extension.RegisterExtension;

class EndpointRepeatingTest extends RepeatingSuite {
  @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

  @Override
  protected TestTarget target() {
    return service;
  }
}
