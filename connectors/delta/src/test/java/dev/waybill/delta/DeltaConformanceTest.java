package dev.waybill.delta;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.TestRows;
import dev.waybill.testkit.TestSource;
import dev.waybill.testkit.suite.SourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Each fill is a commit of one file. The other tests read tables that Spark wrote. */
@SystemUnderTest("Delta Lake")
class DeltaConformanceTest extends SourceConformance implements TestSource {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The types that Delta names otherwise than DuckDB. */
  private static final Map<String, String> TYPES =
      Map.of(
          "TINYINT",
          "byte",
          "SMALLINT",
          "short",
          "BIGINT",
          "long",
          "VARCHAR",
          "string",
          "BLOB",
          "binary");

  private final Path tables;
  private int version;

  DeltaConformanceTest(@TempDir Path tables) {
    this.tables = tables;
  }

  @Override
  protected TestSource source() {
    return this;
  }

  @Override
  public void fill(String table, TestRows rows) {
    Path folder = tables.resolve(table);
    String file = version + ".parquet";
    List<String> actions = new ArrayList<>();
    if (version == 0) {
      actions.add("{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":2}}");
      actions.add(metadata(rows));
    }
    try {
      Files.createDirectories(folder.resolve("_delta_log"));
      rows.writeParquet(folder.resolve(file));
      actions.add(
          """
          {"add":{"path":"%s","size":%s,"partitionValues":{},"modificationTime":0,"dataChange":true}}"""
              .formatted(file, Files.size(folder.resolve(file))));
      Files.write(SparkTables.commit(folder, version++), actions);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String metadata(TestRows rows) {
    ObjectNode schema = JSON.createObjectNode().put("type", "struct");
    ArrayNode fields = schema.putArray("fields");
    rows.columns()
        .forEach(
            (name, type) ->
                fields
                    .addObject()
                    .put("name", name)
                    .put("type", TYPES.getOrDefault(type, type.toLowerCase(Locale.ROOT)))
                    .put("nullable", true)
                    .putObject("metadata"));
    return """
        {"metaData":{"id":"t","format":{"provider":"parquet"},"schemaString":%s,"partitionColumns":[],"configuration":{}}}"""
        .formatted(JSON.getNodeFactory().textNode(schema.toString()));
  }

  @Override
  public String location(String table) {
    return "delta:" + tables.resolve(table);
  }

  /** Times and nested types are in Spark's table {@code types}. */
  @Override
  public List<EdgeValues> edgeValues() {
    return EdgeValues.ofTypes(
        "BOOLEAN",
        "TINYINT",
        "SMALLINT",
        "INTEGER",
        "BIGINT",
        "FLOAT",
        "DOUBLE",
        "DECIMAL(4,4)",
        "DECIMAL(18,2)",
        "DECIMAL(38,10)",
        "VARCHAR",
        "BLOB",
        "DATE");
  }
}
