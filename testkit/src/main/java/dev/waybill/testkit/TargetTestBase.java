package dev.waybill.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.connector.Connector;
import org.junit.jupiter.api.Timeout;

/** What the suites for targets share. */
@Timeout(120)
public abstract class TargetTestBase {
  /** The same target throughout one test, and an empty one for the next. */
  protected abstract TestTarget target();

  protected Route route() {
    return Route.OWN;
  }

  /** Whether the target's connector declares an ability. */
  protected final boolean can(Ability ability) {
    Location location = Location.of(target().location());
    return requireNonNull(Connector.find(location)).abilities(location).has(ability);
  }

  /** Skips a test that needs a missing ability. {@link TargetSuite} tests the refusal. */
  protected final void assumeAbility(Ability ability) {
    assumeTrue(can(ability), () -> "the target lacks " + ability);
  }

  protected final void assumeMode(Mode mode) {
    if (mode == Mode.MERGE) {
      assumeAbility(Ability.MERGE);
    }
  }

  public static LoadException refusal(Load load) {
    LoadException refusal = catchThrowableOfType(LoadException.class, load::run);
    assertThat(refusal).as("the load's refusal").isNotNull();
    return refusal;
  }
}
