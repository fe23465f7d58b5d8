package dev.waybill.benchmarks;

import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Loads from S3Proxy on this machine, against a download with curl and a load of that file. */
record StoreJobs(Bench bench) {
  /** A timed step on the input as an object, whose path is {@code BUCKET/KEY}. */
  private interface ObjectStep {
    Measurement run(String endpoint, String path, Postgres target) throws Exception;
  }

  List<Job> jobs() {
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
      return Measurement.of(
              List.of(
                  "curl", "-sSf", "--noproxy", "*", "-o", copy.toString(), endpoint + "/" + path))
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
            return step.run(server.endpoint(), bucket.name() + "/lineitem.csv", target);
          }
        });
  }

  private Path objects() throws IOException {
    return Files.createDirectories(bench.scratch("objects"));
  }
}
