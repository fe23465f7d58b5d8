package dev.waybill.duckdb;

import dev.waybill.testkit.DuckDbTestSource;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;

@SystemUnderTest("DuckDB")
class DuckDbSourceConformanceTest extends SqlSourceConformance {
  private final Path file;

  DuckDbSourceConformanceTest(@TempDir Path folder) {
    file = folder.resolve("shop.duckdb");
  }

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
