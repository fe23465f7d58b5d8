package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A Delta table of lineitem, against the Parquet files that it lists. */
public record DeltaJobs(Bench bench) {
  private static final int FILES = 8;

  private static final String HEADING =
      """
      {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
      {"metaData":{"id":"lineitem","format":{"provider":"parquet","options":{}},"schemaString":"%s","partitionColumns":[],"configuration":{}}}
      """;

  private static final String ADD =
      """
      {"add":{"path":"%s","partitionValues":{},"size":%s,"modificationTime":0,"dataChange":true,"stats":"{\\"numRecords\\":%s}"}}
      """;

  private static final String SCHEMA =
      """
      SELECT to_json({type: 'struct', fields: list({name: column_name, nullable: true, metadata: MAP {},
        type: CASE column_type WHEN 'BIGINT' THEN 'long' WHEN 'VARCHAR' THEN 'string' ELSE lower(column_type) END})})
      FROM (DESCRIBE FROM %s)
      """;

  public List<Job> jobs() {
    return List.of(
        Job.against(
            "Delta Lake to DuckDB",
            bench.onDuckDb(
                this::table,
                (input, file) -> bench.load("delta:" + input.file(), file.path().toString())),
            "Waybill on the same Parquet files",
            bench.onDuckDb(
                this::table,
                (input, file) -> bench.load(input.file() + "/*.parquet", file.path().toString())),
            new Job.Mark.Ratio(1.4)));
  }

  /** A commit for each file, as a table has that was appended to. */
  private Input table() throws Exception {
    Input parquet = bench.inputs().parquet();
    Path table = parquet.file().resolveSibling("lineitem-delta");
    if (!Files.exists(commit(table, FILES))) {
      DuckDbFile work = new DuckDbFile(bench.scratch("delta.duckdb"));
      Files.createDirectories(table.resolve("_delta_log"));
      String schema = work.value(SCHEMA.formatted(parquet.literal()));
      Files.writeString(commit(table, 0), HEADING.formatted(schema.replace("\"", "\\\"")));
      long rowsPerFile =
          Long.parseLong(work.value("SELECT count(*) FROM " + parquet.literal())) / FILES + 1;
      for (int index = 0; index < FILES; index++) {
        Path file = table.resolve("part-" + index + ".parquet");
        work.timeJdbc(
            "COPY (FROM %s LIMIT %s OFFSET %s) TO %s"
                .formatted(
                    parquet.literal(), rowsPerFile, index * rowsPerFile, Input.literal(file)));
        String rows = work.value("SELECT count(*) FROM " + Input.literal(file));
        Files.writeString(
            commit(table, index + 1), ADD.formatted(file.getFileName(), Files.size(file), rows));
      }
      work.delete();
    }
    return new Input(table, parquet.checksum());
  }

  private static Path commit(Path table, int version) {
    return table.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }
}
