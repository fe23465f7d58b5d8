package dev.waybill.jdbc.mysql;

import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import org.junit.jupiter.api.Nested;

class MariaDbConformanceTest {
  private final MariaDbDatabase database = new MariaDbDatabase();

  @Nested
  @SystemUnderTest("MySQL")
  @Except(
      test = "aLookbackFindsRowsThatCommitLate",
      because =
          "a new table takes instants only in the zone of its first load; MariaDbRepeatingTest has the case with a TIMESTAMP column")
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return database;
    }
  }

  @Nested
  @SystemUnderTest("MySQL")
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return database;
    }
  }
}
