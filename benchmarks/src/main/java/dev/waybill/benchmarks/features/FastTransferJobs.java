package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Postgres;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Each of FastTransfer's methods for files, against the same load by {@code waybill load}. */
public record FastTransferJobs(Bench bench, Path launcher) {
  /** In each text, {@code %s} stands for the file. */
  private static final String WHOLE = "SELECT * FROM read_csv(%s) rcsv";

  private static final String BAND = "(l_orderkey/500000)::int";

  private static final String SOME_KEYS = "select * from range(2000)";

  public List<Job> jobs() {
    List<Job> jobs = new ArrayList<>();
    jobs.add(job("None", "Append", WHOLE, "-M", "None"));
    new TreeMap<>(
            Map.of(
                "Random", "l_orderkey",
                "RangeId", "l_orderkey",
                "Ntile", "l_orderkey",
                "Timepartition", "(l_shipdate,year,month)",
                "DataDriven", BAND))
        .forEach(
            (method, key) -> jobs.add(job(method, "Truncate", WHOLE, "-M", method, "-K", key)));
    jobs.add(
        dataDriven("distinct keys", WHOLE, BAND, "select distinct " + BAND + " from read_csv(%s)"));
    Job listed = dataDriven("listed keys", WHOLE, BAND, SOME_KEYS);
    jobs.add(listed);
    // Looking each key up is work that a load of every row does not have.
    jobs.add(
        Job.against(
            listed.name() + ", against a filtered load",
            listed.waybill(),
            "`waybill load --where`",
            onEmptyTable(
                bench.loadPostgres(
                    "--mode",
                    "replace",
                    "--truncate",
                    "--where",
                    BAND + " IN (" + SOME_KEYS + ")")),
            listed.mark()));
    jobs.add(
        dataDriven(
            "file names",
            "SELECT * exclude filename FROM read_csv(%s, filename=true)",
            "filename",
            "select file from glob(%s) where file like '%.csv'"));
    return jobs;
  }

  private Job dataDriven(String name, String query, String key, String values) {
    return job(
        "DataDriven on " + name, "Truncate", query, "-M", "DataDriven", "-K", key, "-Q", values);
  }

  private Job job(String name, String mode, String query, String... method) {
    Bench.Step<Postgres> transfer =
        (csv, server) -> {
          URI url = URI.create(server.url());
          List<String> command = new ArrayList<>(List.of(launcher.toString(), "fasttransfer"));
          command.addAll(List.of("-c", "duckdbstream", "-i", ":memory:", "-q", query));
          command.addAll(List.of("-C", "pgcopy", "-I", url.getHost() + ":" + url.getPort()));
          command.addAll(List.of("-U", url.getUserInfo(), "-D", url.getPath().substring(1)));
          command.addAll(List.of("-S", "public", "-T", "lineitem", "-L", mode, "-P", "0"));
          command.addAll(List.of(method));
          command.replaceAll(word -> word.replace("%s", csv.literal()));
          return Measurement.of(command);
        };
    // The method None is one stream, and the others have every core.
    Bench.Step<Postgres> load =
        mode.equals("Append")
            ? bench.loadPostgres("--mode", "append", "--jobs", "1")
            : bench.loadPostgres("--mode", "replace", "--truncate");
    return Job.against(
        "`waybill fasttransfer`, " + name,
        onEmptyTable(transfer),
        "`waybill load`",
        onEmptyTable(load),
        new Job.Mark.Ratio(1.15));
  }

  private Job.Trial onEmptyTable(Bench.Step<Postgres> step) {
    return bench.onPostgres(bench.inputs()::csv, Bench.Table.EMPTY, step);
  }
}
