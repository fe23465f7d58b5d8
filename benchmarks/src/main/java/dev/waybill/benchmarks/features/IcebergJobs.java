package dev.waybill.benchmarks.features;

import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** An Iceberg table of lineitem, against the Parquet files that it lists. */
public record IcebergJobs(Bench bench) {
  private static final int FILES = 8;

  private static final String COLUMNS =
      """
      SELECT string_agg(column_name || ' ' || CASE column_type WHEN 'BIGINT' THEN 'long' WHEN 'INTEGER' THEN 'int'
        WHEN 'VARCHAR' THEN 'string' ELSE column_type END, ';') FROM (DESCRIBE FROM %s)
      """;

  public List<Job> jobs() {
    return List.of(
        Job.against(
            "Iceberg to DuckDB",
            trial("iceberg:%s"),
            "Waybill on the same Parquet files",
            trial("%s/data/*.parquet"),
            new Job.Mark.Ratio(1.4)));
  }

  private Job.Trial trial(String source) {
    return bench.onDuckDb(
        this::table,
        (input, file) -> bench.load(source.formatted(input.file()), file.path().toString()));
  }

  /** A snapshot for each file, as a table has that was appended to. */
  private Input table() throws Exception {
    Input parquet = bench.inputs().parquet();
    Path folder = parquet.file().resolveSibling("lineitem-iceberg");
    Path metadata = folder.resolve("metadata/v1.metadata.json");
    if (!Files.exists(metadata)) {
      Files.createDirectories(folder.resolve("data"));
      DuckDbFile work = new DuckDbFile(bench.scratch("iceberg.duckdb"));
      List<NestedField> fields = new ArrayList<>();
      for (String column : work.value(COLUMNS.formatted(parquet.literal())).split(";", -1)) {
        fields.add(
            optional(
                fields.size() + 1,
                column.split(" ", 2)[0],
                Types.fromPrimitiveString(column.split(" ", 2)[1])));
      }
      String ids =
          fields.stream()
              .map(field -> field.name() + ": " + field.fieldId())
              .collect(joining(", "));
      long rowsPerFile =
          Long.parseLong(work.value("SELECT count(*) FROM " + parquet.literal())) / FILES + 1;
      Commits commits =
          new Commits(
              TableMetadata.newTableMetadata(
                  new Schema(fields), PartitionSpec.unpartitioned(), folder.toString(), Map.of()));
      BaseTable table = new BaseTable(commits, "lineitem");
      for (int index = 0; index < FILES; index++) {
        Path file = folder.resolve("data/part-" + index + ".parquet");
        work.timeJdbc(
            "COPY (FROM %s LIMIT %s OFFSET %s) TO %s (FIELD_IDS {%s})"
                .formatted(
                    parquet.literal(), rowsPerFile, index * rowsPerFile, Input.literal(file), ids));
        long rows = Long.parseLong(work.value("SELECT count(*) FROM " + Input.literal(file)));
        table
            .newAppend()
            .appendFile(
                DataFiles.builder(table.spec())
                    .withPath(file.toString())
                    .withFileSizeInBytes(Files.size(file))
                    .withRecordCount(rows)
                    .build())
            .commit();
      }
      Files.writeString(metadata, TableMetadataParser.toJson(commits.current()));
      work.delete();
    }
    return new Input(folder, parquet.checksum());
  }

  /** Stands in for a catalog. */
  private static final class Commits extends StaticTableOperations {
    private TableMetadata latest;

    Commits(TableMetadata first) {
      super(first, new LocalFiles());
      latest = first;
    }

    @Override
    public TableMetadata current() {
      return latest;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      latest = next;
    }

    @Override
    public String metadataFileLocation(String name) {
      return latest.location() + "/metadata/" + name;
    }
  }

  private static final class LocalFiles implements FileIO {
    @Override
    public InputFile newInputFile(String path) {
      return org.apache.iceberg.Files.localInput(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return org.apache.iceberg.Files.localOutput(path);
    }

    @Override
    public void deleteFile(String path) {
      new File(path).delete();
    }
  }
}
