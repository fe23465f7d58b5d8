package dev.waybill.testkit.suite;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;

/** Some cases of {@link TargetConformance}, for one route. */
abstract class TargetSuite extends TargetTestBase {
  static final String OLD_ROWS = "SELECT range::INTEGER AS id FROM range(1, 4)";

  private final TargetConformance system;
  private final Route route;

  TargetSuite(TargetConformance system, Route route) {
    this.system = system;
    this.route = route;
  }

  @Override
  protected final TestTarget target() {
    return system.target();
  }

  @Override
  protected final Route route() {
    return route;
  }

  /** Whether the target's connector declares an ability. */
  final boolean can(Ability ability) {
    return system.abilities().has(ability);
  }

  /** Skips a test that needs a missing ability. {@link ProtocolSuite} tests the refusal. */
  final void assumeAbility(Ability ability) {
    assumeTrue(can(ability), () -> "the target lacks " + ability);
  }

  final void assumeMode(Mode mode) {
    if (mode.isKeyed()) {
      assumeAbility(Ability.MERGE);
    }
  }

  /**
   * Whether rows can be added to a table that exists. If not, {@link WriteSuite} tests the refusal.
   */
  final boolean appends() {
    return !target().isOneFile();
  }

  static TableReport run(Load load) {
    return load.run().tables().get(0);
  }
}
