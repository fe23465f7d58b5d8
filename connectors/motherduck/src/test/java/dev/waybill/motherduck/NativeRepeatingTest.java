package dev.waybill.motherduck;

import dev.waybill.testkit.RepeatingSuite;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.extension.RegisterExtension;

class NativeRepeatingTest extends RepeatingSuite {
  @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);

  @Override
  protected TestTarget target() {
    return service;
  }
}
