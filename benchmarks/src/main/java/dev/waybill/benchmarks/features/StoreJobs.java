package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Postgres;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Loads from S3Proxy on this machine, against a download with curl and a load of that file. */
public record StoreJobs(Bench bench) {
  private static final int WARMING_REQUESTS = 200;

  /** A timed step on the input as an object, whose path is {@code BUCKET/KEY}. */
  private interface ObjectStep {
    Measurement run(String endpoint, String path, Postgres target) throws Exception;
  }

  public List<Job> jobs() {
    return List.of(
        Job.against(
            "CSV in S3 to PostgreSQL",
            fromS3(
                (endpoint, path, target) ->
                    bench.load("s3://" + path + "?" + S3Server.settings(endpoint), target.url())),
            "`curl`, then Waybill",
            fromS3(this::downloadAndLoad),
            new Job.Mark.Ratio(1.0)));
  }

  private Measurement downloadAndLoad(String endpoint, String path, Postgres target)
      throws Exception {
    Path copy = bench.scratch("downloaded.csv");
    try {
      return curl(List.of("-o", copy.toString(), endpoint + "/" + path))
          .then(bench.load(copy.toString(), target.url()));
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private Job.Trial fromS3(ObjectStep step) {
    return bench.onPostgres(
        bench.inputs()::csv,
        Bench.Table.MISSING,
        (input, target) -> {
          try (S3Server server = S3Server.over(objects());
              S3Server.Bucket bucket = server.newBucket()) {
            bucket.put("lineitem.csv", input.file());
            bucket.makePublic();
            String path = bucket.name() + "/lineitem.csv";
            warm(server.endpoint() + "/" + path);
            return step.run(server.endpoint(), path, target);
          }
        });
  }

  /** The server shares the cores, and neither side is to pay for its start. */
  private static void warm(String url) throws Exception {
    curl(List.of("-o", "/dev/null", url));
    List<String> signedRanges =
        new ArrayList<>(
            List.of(
                "--aws-sigv4", "aws:amz:us-east-1:s3",
                "--user", S3Server.KEY_ID + ":" + S3Server.SECRET,
                "--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                "--range", "1-262144"));
    for (int i = 0; i < WARMING_REQUESTS; i++) {
      signedRanges.addAll(List.of("-o", "/dev/null", url));
    }
    curl(signedRanges);
  }

  private static Measurement curl(List<String> arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("curl", "-sSf", "--noproxy", "*"));
    command.addAll(arguments);
    return Measurement.of(command);
  }

  private Path objects() throws IOException {
    return Files.createDirectories(bench.scratch("objects"));
  }
}
