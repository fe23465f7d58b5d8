package dev.waybill.motherduck;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.RegisterExtension;

/** By the native client and by the PostgreSQL endpoint, each against the {@link StandIn}. */
class MotherDuckConformanceTest {
  @Nested
  @SystemUnderTest("MotherDuck")
  @OneRoute(Route.BATCHES)
  class NativeTarget extends TargetConformance {
    @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);

    @Override
    protected TestTarget target() {
      return service;
    }
  }

  @Nested
  @SystemUnderTest("MotherDuck")
  @OneRoute(Route.BATCHES)
  class NativeSource extends SqlSourceConformance {
    @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);

    @Override
    protected SqlTestSource source() {
      return service.asSource();
    }
  }

  @Nested
  @SystemUnderTest("MotherDuck")
  @OneRoute(Route.SQL)
  class EndpointTarget extends TargetConformance {
    @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

    @Override
    protected TestTarget target() {
      return service;
    }
  }

  @Nested
  @SystemUnderTest("MotherDuck")
  @OneRoute(Route.SQL)
  class EndpointSource extends SqlSourceConformance {
    @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

    @Override
    protected SqlTestSource source() {
      return service.asSource();
    }
  }
}
