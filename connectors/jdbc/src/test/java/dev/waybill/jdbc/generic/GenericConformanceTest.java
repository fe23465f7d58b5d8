package dev.waybill.jdbc.generic;

import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import org.junit.jupiter.api.Nested;

class GenericConformanceTest {
  private final H2Database database = new H2Database();

  @Nested
  @SystemUnderTest("Other JDBC")
  @Except(
      test = "aRecreatedTableTakesTheSourcesColumnsOrStaysAsItWas",
      because = "Its DDL commits, so it refuses; see GenericTargetTest")
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return database;
    }
  }

  @Nested
  @SystemUnderTest("Other JDBC")
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return database;
    }
  }
}
