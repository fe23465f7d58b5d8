package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Shape;
import java.util.ArrayList;
import java.util.List;

/** A range replaced and versions kept in DuckDB, against the SQL that one would write for them. */
public record WriteKindJobs(Bench bench) {
  private static final String BY_HAND = "the same in DuckDB's SQL";
  private static final String CURRENT = "FROM lineitem WHERE _valid_to IS NULL";

  private static final String VERSIONS_BY_HAND =
      """
      BEGIN;
      CREATE TEMP TABLE changed AS SELECT new.* FROM %s AS new
        LEFT JOIN (SELECT * EXCLUDE (_valid_from, _valid_to) FROM lineitem WHERE _valid_to IS NULL) AS old
        ON old.id = new.id WHERE new IS DISTINCT FROM old;
      UPDATE lineitem SET _valid_to = now() WHERE _valid_to IS NULL AND id IN (SELECT id FROM changed);
      INSERT INTO lineitem SELECT *, now(), NULL FROM changed;
      COMMIT""";

  public List<Job> jobs() {
    List<Job> jobs = new ArrayList<>();
    jobs.addAll(jobs("large", 1, new Job.Mark.Ratio(1.2)));
    jobs.addAll(jobs("small", 1.0 / 60, new Job.Mark.None()));
    return jobs;
  }

  private List<Job> jobs(String size, double share, Job.Mark mark) {
    Inputs inputs = bench.inputs().times(share);
    return List.of(
        Job.against(
            "`--replace-where` of one partition in 30, " + size,
            () ->
                replacing(
                    inputs,
                    (part, range, file) ->
                        bench.load(
                            part.file().toString(),
                            file.path().toString(),
                            "--replace-where",
                            range)),
            BY_HAND,
            () ->
                replacing(
                    inputs,
                    (part, range, file) ->
                        file.timeJdbc(
                            "BEGIN; DELETE FROM lineitem WHERE %s; INSERT INTO lineitem FROM %s; COMMIT"
                                .formatted(range, part.literal()))),
            mark),
        Job.against(
            "`--mode scd2` with 1% changed, " + size,
            () -> versioning(inputs, bench.loadDuckDb("--mode", "scd2", "--key", "id")),
            BY_HAND,
            () ->
                versioning(
                    inputs,
                    (all, file) -> file.timeJdbc(VERSIONS_BY_HAND.formatted(all.literal()))),
            mark));
  }

  private interface Replace {
    Measurement run(Input part, String range, DuckDbFile file) throws Exception;
  }

  private Measurement replacing(Inputs inputs, Replace replace) throws Exception {
    Input all = inputs.parquet(Shape.MIXED);
    long rows = all.checksum().rows() / 30;
    String range = "id >= %s AND id < %s".formatted(7 * rows, 8 * rows);
    Input part = inputs.derived(Shape.MIXED, "-partition.parquet", "FROM %s WHERE " + range);
    DuckDbFile file = outdated(all, range, "");
    return checked(replace.run(part, range, file), all, file, "FROM lineitem");
  }

  private Measurement versioning(Inputs inputs, Bench.Step<DuckDbFile> step) throws Exception {
    Input all = inputs.parquet(Shape.MIXED);
    DuckDbFile file =
        outdated(
            all, "hash(id) % 100 = 0", ", now() AS _valid_from, NULL::TIMESTAMPTZ AS _valid_to");
    return checked(step.run(all, file), all, file, CURRENT);
  }

  /** A table in which some rows are wrong, so that the checksum holds only after their load. */
  private DuckDbFile outdated(Input all, String rows, String moreColumns) throws Exception {
    DuckDbFile file = new DuckDbFile(bench.scratch("kinds.duckdb"));
    file.delete();
    file.execute(
        "CREATE TABLE lineitem AS SELECT * REPLACE (if(%s, 'outdated by now', note) AS note)%s FROM %s"
            .formatted(rows, moreColumns, all.literal()));
    return file;
  }

  private static Measurement checked(
      Measurement measurement, Input all, DuckDbFile file, String rows) throws Exception {
    all.checksum().require(file.value(Shape.MIXED.checksumQueryOver(rows)));
    file.delete();
    return measurement;
  }
}
