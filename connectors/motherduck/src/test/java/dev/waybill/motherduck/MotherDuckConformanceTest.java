package dev.waybill.motherduck;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.OneRoute;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.RegisterExtension;

/** By the native client and by the PostgreSQL endpoint, each against the {@link StandIn}. */
class MotherDuckConformanceTest {
  private static final String VIEWS =
      "a view's rows are copied as a table's; MotherDuckSourceTest has that";
  private static final String NAMES =
      "the service itself numbers the second column, from 1; MotherDuckSourceTest has that";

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
  @Except(test = "viewsThatALoadLeavesOutAreNamed", because = VIEWS)
  @Except(test = "aQuerysColumnsOfOneNameAreBothKept", because = NAMES)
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
  @Except(test = "viewsThatALoadLeavesOutAreNamed", because = VIEWS)
  @Except(test = "aQuerysColumnsOfOneNameAreBothKept", because = NAMES)
  class EndpointSource extends SqlSourceConformance {
    @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

    @Override
    protected SqlTestSource source() {
      return service.asSource();
    }
  }
}
