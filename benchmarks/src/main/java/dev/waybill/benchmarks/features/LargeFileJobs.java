package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Checksum;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Shape;
import dev.waybill.testkit.storage.S3Server;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.DoubleAccumulator;

/** What loads from S3Proxy take of the network and of the disk. */
public record LargeFileJobs(Bench bench) {
  private static final int POLL_MILLIS = 10;
  private static final long LEAST_LIMIT = 1 << 20;

  public List<Job> jobs() {
    DoubleAccumulator transferred = new DoubleAccumulator(Math::max, 0);
    DoubleAccumulator scratch = new DoubleAccumulator(Math::max, 0);
    return List.of(
        Job.alone(
            "Two of 16 Parquet columns in S3 into DuckDB",
            () -> twoColumns(transferred),
            new Job.Mark.Share("the file's bytes", transferred::get, 0.25)),
        Job.alone(
            "CSV in S3, ten times `--temp-limit`, with `--memory 512MB`",
            bench.onDuckDb(
                bench.inputs()::csv, (input, target) -> withinLimit(input, target, scratch)),
            new Job.Mark.Both(
                new Job.Mark.Share("the limit", scratch::get, 1), new Job.Mark.Memory(1024))));
  }

  private Measurement twoColumns(DoubleAccumulator transferred) throws Exception {
    Input input = bench.inputs().parquet();
    DuckDbFile target = new DuckDbFile(bench.scratch("columns.duckdb"));
    target.delete();
    try (S3Server server = server();
        S3Server.Bucket bucket = server.newBucket()) {
      bucket.put("lineitem.parquet", input.file());
      Measurement measurement =
          bench.load(
              bucket.url("lineitem.parquet"),
              target.path().toString(),
              "--select",
              "l_orderkey, l_shipdate");
      transferred.accumulate((double) bucket.proxy().bytesDownloaded() / Files.size(input.file()));
      Checksum all = input.checksum();
      new Checksum(all.rows(), all.keys(), 0, all.days(), 0)
          .require(
              target.value(
                  Shape.LINEITEM
                      .checksumQuery()
                      .replace("l_extendedprice", "0")
                      .replace("l_comment", "''")));
      return measurement;
    } finally {
      target.delete();
    }
  }

  private Measurement withinLimit(Input input, DuckDbFile target, DoubleAccumulator used)
      throws Exception {
    long limit = Math.max(LEAST_LIMIT, Files.size(input.file()) / 10);
    Path folder = Files.createDirectories(bench.scratch("limited"));
    ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
    try (S3Server server = server();
        S3Server.Bucket bucket = server.newBucket()) {
      bucket.put("lineitem.csv", input.file());
      var unused =
          watch.scheduleWithFixedDelay(
              () -> used.accumulate((double) size(folder.toFile()) / limit),
              0,
              POLL_MILLIS,
              TimeUnit.MILLISECONDS);
      return bench.load(
          "s3://" + bucket.name() + "/lineitem.csv?" + S3Server.settings(server.endpoint()),
          target.path().toString(),
          "--memory=512MB",
          "--temp-limit=" + (limit >> 10) + "KB",
          "--temp-dir=" + folder);
    } finally {
      watch.shutdownNow();
    }
  }

  private S3Server server() throws Exception {
    return S3Server.over(Files.createDirectories(bench.scratch("objects")));
  }

  private static long size(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(LargeFileJobs::size).sum();
  }
}
