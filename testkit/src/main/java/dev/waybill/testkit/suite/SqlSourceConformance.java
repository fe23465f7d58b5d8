package dev.waybill.testkit.suite;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.SqlTestSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** What a source that has tables and takes SQL must also do. */
public abstract class SqlSourceConformance extends SourceConformance {
  @Override
  protected abstract SqlTestSource source();

  @Nested
  final class Catalog extends CatalogSuite {
    Catalog() {
      super(SqlSourceConformance.this, Route.OWN);
    }
  }

  @Nested
  @ParameterizedClass(name = "{0}")
  @ArgumentsSource(Selection.class)
  final class QueriesByRoute {
    private final Route route;

    QueriesByRoute(Route route) {
      this.route = route;
    }

    @Nested
    final class Queries extends QuerySuite {
      Queries() {
        super(SqlSourceConformance.this, route);
      }
    }
  }
}
