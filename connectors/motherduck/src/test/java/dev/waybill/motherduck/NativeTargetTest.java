package dev.waybill.motherduck;

import dev.waybill.testkit.DatabaseSuite;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.extension.RegisterExtension;

class NativeTargetTest extends DatabaseSuite {
  @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);

  @Override
  protected TestTarget target() {
    return service;
  }
}
