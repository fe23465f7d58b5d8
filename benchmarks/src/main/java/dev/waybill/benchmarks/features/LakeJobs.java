package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import dev.waybill.benchmarks.harness.Shape;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads, registrations and compaction in a lake with a DuckDB catalog. */
public record LakeJobs(Inputs inputs, Path launcher, Path folder, BigDecimal scale) {
  public List<Job> jobs() {
    return List.of(
        Job.against(
            "Parquet to DuckLake",
            this::load,
            "`COPY ... TO` Parquet",
            () -> copy(""),
            new Job.Mark.Ratio(1.2)),
        Job.against(
            "DuckLake: merge 1%",
            this::merge,
            "the lake's smallest commit",
            this::smallestCommit,
            new Job.Mark.Ratio(1.5)),
        Job.against(
            "DuckLake: register " + count() + " files",
            this::register,
            "Waybill's full load",
            this::load,
            new Job.Mark.None()),
        Job.against(
            "DuckLake: compact " + count() + " files",
            this::compact,
            "DuckDB reading them and writing one",
            this::joinFiles,
            new Job.Mark.Ratio(1.3)),
        intoGrownLake(10 * count() + " snapshots", 10 * count(), 10 * count()),
        intoGrownLake(100 * count() + " files", 1, 100 * count()));
  }

  private Job intoGrownLake(String size, int snapshots, int files) {
    return Job.against(
        "DuckLake: a small load into a lake of " + size,
        () -> smallLoad(snapshots, files),
        "into a lake of one snapshot",
        () -> smallLoad(0, 0),
        new Job.Mark.Ratio(1.5));
  }

  /** A thousand, but fewer for a trial at a small scale. */
  private int count() {
    return scale.compareTo(BigDecimal.ONE) >= 0 ? 1000 : 50;
  }

  private String lake() {
    return "ducklake:" + catalog();
  }

  private Path catalog() {
    return folder.resolve("bench.ducklake");
  }

  private Measurement waybill(String... arguments) throws Exception {
    return Measurement.of(
        Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments)).toList());
  }

  private void clear() throws IOException {
    try (Stream<Path> paths = Files.walk(Files.createDirectories(folder))) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
    Files.createDirectories(folder);
  }

  private Measurement checked(Measurement measurement) throws Exception {
    String output =
        waybill("query", lake(), Shape.LINEITEM.checksumQuery(), "--format", "csv", "--quiet")
            .output();
    inputs.parquet().checksum().require(output.substring(output.lastIndexOf('\n') + 1));
    return measurement;
  }

  private Measurement load() throws Exception {
    clear();
    return checked(
        waybill("load", inputs.parquet().file().toString(), "--to", lake(), "--table", "lineitem"));
  }

  private Measurement copy(String partitions) throws Exception {
    clear();
    return PlainJdbc.time(
        "jdbc:duckdb:",
        "COPY (SELECT *%s FROM %s) TO %s (FORMAT parquet%s)"
            .formatted(
                partitions.isEmpty() ? "" : ", " + partitions + " AS part",
                inputs.parquet().literal(),
                Input.literal(folder.resolve("copy")),
                partitions.isEmpty() ? "" : ", PARTITION_BY part"));
  }

  private Measurement merge() throws Exception {
    load();
    Path changes = folder.resolve("changes.parquet");
    PlainJdbc.time(
        "jdbc:duckdb:",
        "COPY (SELECT * REPLACE (l_quantity + 1 AS l_quantity) FROM %s WHERE hash(l_orderkey) %% 100 = 0) TO %s"
            .formatted(inputs.parquet().literal(), Input.literal(changes)));
    return checked(
        waybill(
            "load",
            changes.toString(),
            "--to",
            lake(),
            "--table",
            "lineitem",
            "--mode",
            "merge",
            "--key",
            "l_orderkey,l_linenumber"));
  }

  private Measurement register() throws Exception {
    copy("hash(l_orderkey) % " + count());
    return checked(
        waybill(
            "lake",
            "register",
            lake(),
            folder.resolve("copy").toString(),
            "--table",
            "lineitem",
            "--create"));
  }

  private Measurement smallestCommit() throws Exception {
    load();
    return append(10);
  }

  /** Times an append of the first rows, and checks that the table has them. */
  private Measurement append(int rows) throws Exception {
    Path file = folder.resolve("rows.parquet");
    DuckDbFile.IN_MEMORY.execute(
        "COPY (FROM %s LIMIT %s) TO %s"
            .formatted(inputs.parquet().literal(), rows, Input.literal(file)));
    long before = Files.exists(catalog()) ? rowsInCatalog() : 0;
    Measurement append =
        waybill("load", file.toString(), "--to", lake(), "--table", "lineitem", "--mode", "append");
    if (rowsInCatalog() != before + rows) {
      throw new IllegalStateException("the lake lacks the new rows:\n" + append.output());
    }
    return append;
  }

  private long rowsInCatalog() throws SQLException {
    return Long.parseLong(
        new DuckDbFile(catalog()).value("SELECT record_count FROM ducklake_table_stats"));
  }

  /** The lake's past is made in its catalog, from copies of a real load's rows there. */
  private Measurement smallLoad(int snapshots, int files) throws Exception {
    clear();
    append(1000);
    new DuckDbFile(catalog())
        .execute(
            """
            INSERT INTO ducklake_snapshot SELECT s.* REPLACE (range + 2 AS snapshot_id, %2$s + 1 AS next_file_id) FROM ducklake_snapshot s, range(%1$s) WHERE snapshot_id = 1;
            INSERT INTO ducklake_snapshot_changes (snapshot_id, changes_made) SELECT range + 2, 'inserted_into_table:1' FROM range(%1$s);
            INSERT INTO ducklake_tag SELECT t.* REPLACE (range + 2 AS begin_snapshot, key || range AS key) FROM ducklake_tag t, range(%1$s);
            INSERT INTO ducklake_data_file SELECT f.* REPLACE (range + 1 AS data_file_id, range %% %1$s + 2 AS begin_snapshot, uuid() || path AS path, (range + 1) * record_count AS row_id_start) FROM ducklake_data_file f, range(%2$s);
            INSERT INTO ducklake_file_column_stats SELECT c.* REPLACE (range + 1 AS data_file_id) FROM ducklake_file_column_stats c, range(%2$s) ORDER BY range;
            UPDATE ducklake_table_stats SET record_count = record_count * (%2$s + 1), next_row_id = next_row_id * (%2$s + 1)"""
                .formatted(snapshots, files));
    return append(1000);
  }

  private Measurement compact() throws Exception {
    manySmallFiles();
    Measurement compaction = checked(waybill("lake", "compact", lake()));
    if (!compaction.output().contains(" into 1 file")) {
      throw new IllegalStateException("more than one file is left:\n" + compaction.output());
    }
    return compaction;
  }

  private Measurement joinFiles() throws Exception {
    manySmallFiles();
    return PlainJdbc.time(
        "jdbc:duckdb:",
        "COPY (FROM %s) TO %s"
            .formatted(
                Input.literal(folder.resolve("bench.ducklake.files/main/lineitem/*.parquet")),
                Input.literal(folder.resolve("one.parquet"))));
  }

  /** Each is one load's. They are made once, and the lake is copied back for later runs. */
  private void manySmallFiles() throws Exception {
    Path kept = folder.resolveSibling(folder.getFileName() + "-small-files-" + scale);
    if (Files.exists(kept)) {
      clear();
      Measurement.of(List.of("cp", "-a", kept + "/.", folder.toString()));
      return;
    }
    copy(
        "l_orderkey * %s // (1 + (SELECT max(l_orderkey) FROM %s))"
            .formatted(count(), inputs.parquet().literal()));
    Path pipeline =
        Files.writeString(
            folder.resolve("loads.yaml"),
            IntStream.range(0, count())
                .mapToObj(
                    i ->
                        "  - name: s%1$s\n    load: {from: copy/part=%1$s/, to: '%2$s', table: lineitem, mode: append}\n"
                            .formatted(i, lake()))
                .collect(Collectors.joining("", "steps:\n", "")));
    waybill("run", pipeline.toString(), "--quiet");
    Measurement.of(List.of("cp", "-a", folder.toString(), kept.toString()));
  }
}
