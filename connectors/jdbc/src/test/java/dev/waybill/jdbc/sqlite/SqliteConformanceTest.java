package dev.waybill.jdbc.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TestTarget;
import dev.waybill.testkit.suite.Except;
import dev.waybill.testkit.suite.SqlSourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import dev.waybill.testkit.suite.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class SqliteConformanceTest {
  private final Path folder;

  SqliteConformanceTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Nested
  @SystemUnderTest("SQLite")
  @Except(
      test = "aTableEvolvesOnlyWhenAskedAndOnlyWithItsRows",
      because =
          "SQLite cannot change a column's type; SqliteRepeatingTest has its own form of the case")
  class AsTarget extends TargetConformance {
    @Override
    protected TestTarget target() {
      return new SqliteFile(folder.resolve("a b?c%20.db"));
    }

    @AfterEach
    void noLockFileStays() {
      assertThat(folder).isDirectoryNotContaining("glob:**.db-*");
    }
  }

  @Nested
  @SystemUnderTest("SQLite")
  class AsSource extends SqlSourceConformance {
    @Override
    protected SqlTestSource source() {
      return SqliteFile.withLog(folder.resolve("source.db"));
    }
  }
}
