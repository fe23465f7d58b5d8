package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Files to files and to DuckDB, against the same job in bare DuckDB. */
record FileJobs(Cell cell, DuckDbCommand command) {

  private static final String EXPAT =
      """
      import sys, zipfile, pyexpat
      with zipfile.ZipFile(sys.argv[1]) as book:
        for name in book.namelist():
          pyexpat.ParserCreate().Parse(book.read(name), True)
      """;

  /** A way to run DuckDB's SQL on a file, or on none. */
  private interface Engine {
    Measurement time(String database, String sql) throws Exception;
  }

  List<Job> jobs() {
    GridFiles files = new GridFiles(cell);
    return List.of(
        toFile("CSV to Parquet", cell::csv, "parquet", 0.7),
        toFile(
            "CSV with doubles printed in full to Parquet",
            files::withLongFractions,
            "parquet",
            0.7),
        toFile("Gzipped CSV to Parquet", files::gzipped, "parquet", 0.7),
        againstDuckDb(
            "CSV to DuckDB",
            bench().onDuckDb(cell::csv, bench().loadDuckDb()),
            creating(cell::csv, "FROM %s"),
            cell.marks(0.8, 1)),
        toDuckDb(
            "Small CSV files to DuckDB", files::smallFiles, "FROM read_csv(%s || '/*.csv')", 0.5),
        selection(),
        grouping(),
        rejects(files),
        toDuckDb("Nested JSON Lines to DuckDB", files::nested, "FROM %s", 1.15),
        toFile("Nested JSON Lines to Parquet", files::nested, "parquet", 1.15),
        cell.job(
            "xlsx to DuckDB",
            bench().onDuckDb(files::workbook, bench().loadDuckDb()),
            "unzipping, and expat",
            () ->
                Measurement.of(List.of("python3", "-c", EXPAT, files.workbook().file().toString())),
            cell.markIfLarge(1.5)),
        toFile("Parquet to CSV", cell::parquet, "csv", 1.1),
        toFile("Parquet to JSON Lines", cell::parquet, "jsonl", 1.1),
        partitions(),
        merge(files));
  }

  private Job toFile(String name, Input.Maker input, String format, double mark) {
    String target = "target." + format;
    return againstDuckDb(
        name,
        bench().onFiles(target, "%s", input, bench().loadFiles()),
        engine -> bench().onFiles(target, "%s", input, copying(engine, "")),
        cell.markIfLarge(mark));
  }

  private Job toDuckDb(String name, Input.Maker input, String query, double mark) {
    return againstDuckDb(
        name,
        bench().onDuckDb(input, bench().loadDuckDb()),
        creating(input, query),
        cell.markIfLarge(mark));
  }

  private Job selection() {
    String condition = "store < 26";
    String query = "SELECT id, amount FROM %s WHERE " + condition;
    // The columns that were left out are added afterwards, for the checksum's query.
    Function<Bench.Step<DuckDbFile>, Job.Trial> trial =
        step ->
            bench()
                .onDuckDb(
                    () ->
                        cell.csv()
                            .expecting(
                                Inputs.checksum(
                                    cell.shape(),
                                    "SELECT *, NULL::DATE AS created, '' AS note FROM ("
                                        + query.formatted(cell.parquet().literal())
                                        + ")")),
                    (csv, file) -> {
                      Measurement measurement = step.run(csv, file);
                      file.execute(
                          "ALTER TABLE lineitem ADD created DATE; ALTER TABLE lineitem ADD note VARCHAR");
                      return measurement;
                    });
    return againstDuckDb(
        "CSV with `--select` and `--where`",
        trial.apply(bench().loadDuckDb("--select", "id, amount", "--where", condition)),
        engine -> trial.apply(create(engine, query)),
        cell.markIfLarge(1.2));
  }

  private Job grouping() {
    String query =
        "SELECT store, count(*) AS orders, sum(id) AS ids FROM %s GROUP BY store ORDER BY store";
    Job.Trial waybill =
        () -> {
          Measurement measurement =
              bench()
                  .waybill(
                      "query", query.formatted(cell.csv().literal()), "--format", "csv", "--quiet");
          String right =
              DuckDbFile.IN_MEMORY.value(
                  "SELECT string_agg(concat_ws(',', store, orders, ids), chr(10) ORDER BY store) FROM ("
                      + query.formatted(cell.parquet().literal())
                      + ")");
          if (!measurement.output().equals("store,orders,ids\n" + right)) {
            throw new IllegalStateException("the query printed " + measurement.output());
          }
          return measurement;
        };
    return againstDuckDb(
        "`waybill query`, grouping a CSV",
        waybill,
        engine -> () -> engine.time(DuckDbCommand.IN_MEMORY, query.formatted(cell.csv().literal())),
        cell.markIfLarge(1.2));
  }

  private Job rejects(GridFiles files) {
    Path rejects = bench().scratch("rejects.jsonl");
    Bench.Step<DuckDbFile> load =
        (csv, file) -> {
          Files.deleteIfExists(rejects);
          return bench()
              .loadDuckDb("--type", "store=INTEGER", "--rejects", rejects.toString())
              .run(csv, file);
        };
    return againstDuckDb(
        "CSV with 1% rejected",
        bench().onDuckDb(files::withBadRows, load),
        creating(
            files::withBadRows,
            "FROM read_csv(%s, types = {store: 'INTEGER'}, store_rejects = true)"),
        cell.markIfLarge(1));
  }

  private Job partitions() {
    String reader = "read_parquet(%s || '/**/*.parquet')";
    return againstDuckDb(
        "Parquet to 260 partitions",
        bench()
            .onFiles(
                "partitions",
                reader,
                cell::parquet,
                (parquet, folder) ->
                    bench()
                        .load(parquet.file().toString(), folder + "/", "--partition-by", "store")),
        engine ->
            bench()
                .onFiles(
                    "partitions",
                    reader,
                    cell::parquet,
                    copying(engine, "(FORMAT parquet, PARTITION_BY store)")),
        cell.markIfLarge(1));
  }

  private Job merge(GridFiles files) {
    Function<Bench.Step<DuckDbFile>, Job.Trial> trial =
        step ->
            bench()
                .onDuckDb(
                    files::beforeChanges,
                    (before, file) -> {
                      Files.copy(before.file(), file.path());
                      // Else the commit would wait for the copy to reach the disk.
                      Measurement.of(List.of("sync", file.path().toString()));
                      return step.run(files.changes(), file);
                    });
    String sql =
        "MERGE INTO lineitem USING %s AS changes USING (id) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT";
    return againstDuckDb(
        "Merging 10% into DuckDB",
        trial.apply(bench().loadDuckDb("--mode", "merge", "--key", "id")),
        engine ->
            trial.apply(
                (changes, file) ->
                    engine.time(file.path().toString(), sql.formatted(changes.literal()))),
        cell.markIfLarge(0.8));
  }

  private Job againstDuckDb(
      String name, Job.Trial waybill, Function<Engine, Job.Trial> bare, Job.Mark mark) {
    Job.Trial inJvm = bare.apply((database, sql) -> PlainJdbc.time("jdbc:duckdb:" + database, sql));
    return command.addTo(
        cell.job(name, waybill, "DuckDB", inJvm, mark), bare.apply(DuckDbCommand::time));
  }

  private Function<Engine, Job.Trial> creating(Input.Maker input, String query) {
    return engine -> bench().onDuckDb(input, create(engine, query));
  }

  private static Bench.Step<DuckDbFile> create(Engine engine, String query) {
    return (input, file) ->
        engine.time(
            file.path().toString(), "CREATE TABLE lineitem AS " + query.formatted(input.literal()));
  }

  private static Bench.Step<Path> copying(Engine engine, String options) {
    return (input, target) ->
        engine.time(
            DuckDbCommand.IN_MEMORY,
            "COPY (FROM %s) TO %s %s".formatted(input.literal(), Input.literal(target), options));
  }

  private Bench bench() {
    return cell.bench();
  }
}
