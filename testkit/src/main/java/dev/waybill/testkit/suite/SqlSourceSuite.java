package dev.waybill.testkit.suite;

import dev.waybill.testkit.Route;
import dev.waybill.testkit.SqlSourceTestBase;
import dev.waybill.testkit.SqlTestSource;

/** Some cases of {@link SqlSourceConformance}, for one route. */
abstract class SqlSourceSuite extends SqlSourceTestBase {
  final SqlSourceConformance system;
  private final Route route;

  SqlSourceSuite(SqlSourceConformance system, Route route) {
    this.system = system;
    this.route = route;
  }

  @Override
  protected final Route route() {
    return route;
  }

  @Override
  protected final SqlTestSource source() {
    return system.source();
  }

  final void createOrders() {
    execute(
        "CREATE TABLE orders (id INTEGER NOT NULL PRIMARY KEY, qty INTEGER NOT NULL, note VARCHAR(20))",
        "INSERT INTO orders VALUES (1, 10, 'first'), (2, 20, ''), (3, 30, NULL)");
  }
}
