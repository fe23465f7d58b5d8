package dev.waybill.testkit.suite;

import dev.waybill.Load;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.SourceTestBase;
import dev.waybill.testkit.TestRows;
import dev.waybill.testkit.TestSource;
import java.util.HashSet;
import java.util.Set;

/** Some cases of {@link SourceConformance}, for one route. */
abstract class SourceSuite extends SourceTestBase {
  final SourceConformance system;
  private final Route route;
  private final Set<String> created = new HashSet<>();

  SourceSuite(SourceConformance system, Route route) {
    this.system = system;
    this.route = route;
  }

  @Override
  protected final Route route() {
    return route;
  }

  final TestSource source() {
    return system.source();
  }

  final Load loadOf(String table) {
    return source().from(table).to(route.into(copy())).jobs(2);
  }

  final void fill(String table, TestRows rows) {
    if (created.add(table)) {
      source().create(table, rows);
    }
    source().fill(table, rows);
  }

  /** Fills {@code t} with rows whose ids run from the first to the last. */
  final void fillNumbered(int first, int last) {
    fill(
        "t",
        new TestRows(
            """
            SELECT i::INTEGER AS id, (i * 10)::INTEGER AS qty, 'n' || i AS note
            FROM generate_series(%s, %s) numbers(i)"""
                .formatted(first, last)));
  }
}
