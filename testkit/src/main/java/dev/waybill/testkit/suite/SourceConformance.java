package dev.waybill.testkit.suite;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.TestSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;

/**
 * What every source must do. The cases that move rows run into a target of each route. A source
 * that takes {@code --query} extends {@link SqlSourceConformance} instead.
 */
public abstract class SourceConformance extends Conformance {
  /** The same source throughout one test, and an empty one for the next. */
  protected abstract TestSource source();

  @Override
  final String address() {
    return source().location("t");
  }

  @Nested
  final class Options extends OptionSuite {
    Options() {
      super(SourceConformance.this, Route.OWN);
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
    final class Rows extends RowSuite {
      Rows() {
        super(SourceConformance.this, route);
      }
    }
  }
}
