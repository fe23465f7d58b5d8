package dev.waybill.duckdb;

import dev.waybill.testkit.DuckDbTestSource;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class DuckDbConformanceTest {
  private final Path file;

  DuckDbConformanceTest(@TempDir Path folder) {
    file = folder.resolve("shop.duckdb");
  }

  @Nested
  @SystemUnderTest("DuckDB")
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new DuckDbTestTarget(file);
    }
  }

  @Nested
  @SystemUnderTest("DuckDB")
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return new DuckDbTestSource() {
        @Override
        public String location() {
          return file.toString();
        }

        @Override
        public Connection connect() throws SQLException {
          return DriverManager.getConnection("jdbc:duckdb:" + file);
        }

        @Override
        public boolean takesConcurrentWrites() {
          return false;
        }
      };
    }
  }
}
