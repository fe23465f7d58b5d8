package dev.waybill.library;

import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.TestRows;
import dev.waybill.testkit.TestSource;
import dev.waybill.testkit.suite.SourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Files as a source: Parquet, which is read by SQL, and JSON Lines, which is read as batches. */
class FilesConformanceTest {
  private final Path folder;

  FilesConformanceTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Nested
  @SystemUnderTest("Folder")
  class ParquetFolder extends SourceConformance implements TestSource {
    private int files;

    @Override
    protected TestSource source() {
      return this;
    }

    @Override
    public String location(String table) {
      return folder.resolve(table) + "/";
    }

    @Override
    public void fill(String table, TestRows rows) {
      try {
        rows.writeParquet(
            Files.createDirectories(folder.resolve(table)).resolve(files++ + ".parquet"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** Those that DuckDB writes to Parquet unchanged. */
    @Override
    public List<EdgeValues> edgeValues() {
      return EdgeValues.ofTypes(
          "BOOLEAN",
          "TINYINT",
          "BIGINT",
          "UBIGINT",
          "FLOAT",
          "DOUBLE",
          "DECIMAL(38,10)",
          "VARCHAR",
          "BLOB",
          "UUID",
          "DATE",
          "TIMESTAMP",
          "TIMESTAMPTZ",
          "INTEGER[][]",
          "MAP(VARCHAR, INTEGER)");
    }
  }

  @Nested
  @SystemUnderTest("One file")
  class JsonLinesFile extends SourceConformance implements TestSource {
    @Override
    protected TestSource source() {
      return this;
    }

    @Override
    public String location(String table) {
      return folder.resolve(table + ".jsonl").toString();
    }

    @Override
    public void fill(String table, TestRows rows) {
      try {
        Files.write(
            Path.of(location(table)),
            rows.json(),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public List<EdgeValues> edgeValues() {
      return EdgeValues.ofTypes(
          "BOOLEAN", "BIGINT", "HUGEINT", "VARCHAR", "VARCHAR[]", "INTEGER[][]");
    }

    @Override
    public boolean declaresColumns() {
      return false;
    }
  }
}
