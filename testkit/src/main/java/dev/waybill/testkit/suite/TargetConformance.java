package dev.waybill.testkit.suite;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** What every target must do. The cases that move rows run by both routes. */
public abstract class TargetConformance extends Conformance {
  /** The same target throughout one test, and an empty one for the next. */
  protected abstract TestTarget target();

  @Override
  final String address() {
    return target().location();
  }

  @Nested
  final class Protocol extends ProtocolSuite {
    Protocol() {
      super(TargetConformance.this, Route.OWN);
    }
  }

  @Nested
  final class Remembering extends HistorySuite {
    Remembering() {
      super(TargetConformance.this, Route.OWN);
    }
  }

  @Nested
  final class Changing extends ChangeSuite {
    Changing() {
      super(TargetConformance.this, Route.OWN);
    }
  }

  @Nested
  final class Syncing extends SyncSuite {
    Syncing() {
      super(TargetConformance.this, Route.OWN);
    }
  }

  @Nested
  @ParameterizedClass(name = "{0}")
  @ArgumentsSource(Selection.class)
  final class ByRoute {
    private final Route route;

    ByRoute(Route route) {
      this.route = route;
    }

    @Nested
    final class Writing extends WriteSuite {
      Writing() {
        super(TargetConformance.this, route);
      }
    }

    @Nested
    final class Types extends TypeSuite {
      Types() {
        super(TargetConformance.this, route);
      }
    }

    @Nested
    final class ExistingTables extends ExistingTableSuite {
      ExistingTables() {
        super(TargetConformance.this, route);
      }
    }

    @Nested
    final class Merging extends MergeSuite {
      Merging() {
        super(TargetConformance.this, route);
      }
    }

    @Nested
    final class Repeating extends RepeatingSuite {
      Repeating() {
        super(TargetConformance.this, route);
      }
    }

    @Nested
    final class Resuming extends ResumeSuite {
      Resuming() {
        super(TargetConformance.this, route);
      }
    }

    @Nested
    final class AgainstAModel extends ModelSuite {
      AgainstAModel() {
        super(TargetConformance.this, route);
      }
    }
  }
}
