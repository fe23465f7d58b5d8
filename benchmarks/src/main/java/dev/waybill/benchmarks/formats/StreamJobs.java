package dev.waybill.benchmarks.formats;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Folders;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Shape;
import dev.waybill.testkit.storage.SftpServer;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/**
 * CSV that is packed with bzip2 or xz, or goes through SFTP, against the library's stream alone.
 */
public record StreamJobs(Bench bench) {
  private static final Job.Mark MARK = new Job.Mark.Ratio(1.5);

  /** A timed step on a server that runs in this process. */
  private interface ServerStep {
    Measurement run(SftpServer server) throws Exception;
  }

  public List<Job> jobs() {
    List<Job> jobs = new ArrayList<>(jobs("Formats, small: ", bench.inputs().times(0.01)));
    jobs.addAll(jobs("Formats, large: ", bench.inputs()));
    return jobs;
  }

  private List<Job> jobs(String size, Inputs inputs) {
    return List.of(
        unpacking(size + "bzip2 CSV to Parquet", inputs, "bz2"),
        unpacking(size + "xz CSV to Parquet", inputs, "xz"),
        download(size + "CSV over SFTP to Parquet", inputs),
        upload(size + "Parquet to CSV over SFTP", inputs));
  }

  private Job unpacking(String name, Inputs inputs, String packing) {
    Input.Maker packed = () -> packed(inputs, packing);
    return Job.against(
            name,
            bench.onParquet(packed, bench.loadFiles()),
            "the library's stream, discarded",
            () -> bench.library(StreamAlone.class, packing, packed.make().file().toString()),
            MARK)
        .alsoAgainst("Waybill, from plain CSV", bench.onParquet(inputs::csv, bench.loadFiles()));
  }

  private static Input packed(Inputs inputs, String packing) throws Exception {
    return inputs.cached(
        Shape.LINEITEM,
        ".csv." + packing,
        file -> {
          Input csv = inputs.csv();
          try (OutputStream stored = new BufferedOutputStream(Files.newOutputStream(file));
              // The usual preset would take a quarter of an hour to pack the large file.
              OutputStream out =
                  packing.equals("xz")
                      ? new XZOutputStream(stored, new LZMA2Options(1))
                      : new BZip2CompressorOutputStream(stored)) {
            Files.copy(csv.file(), out);
          }
          return csv.checksum();
        });
  }

  private Job download(String name, Inputs inputs) {
    return Job.against(
            name,
            bench.onParquet(
                inputs::csv,
                (csv, target) ->
                    serving(
                        csv.file().resolveSibling(""),
                        server ->
                            bench.load(
                                server.url(csv.file().getFileName().toString()),
                                target.toString()))),
            "SSHD's client, discarded",
            () -> {
              Path file = inputs.csv().file();
              return serving(file.resolveSibling(""), server -> alone("get", file, server));
            },
            MARK)
        .alsoAgainst("Waybill, from a local file", bench.onParquet(inputs::csv, bench.loadFiles()));
  }

  private Job upload(String name, Inputs inputs) {
    return Job.against(
            name,
            bench.onFiles(
                "target.csv",
                "%s",
                inputs::parquet,
                (parquet, target) ->
                    serving(
                        target.resolveSibling(""),
                        server -> bench.load(parquet.file().toString(), server.url("target.csv")))),
            "SSHD's client, with the CSV ready",
            () -> {
              Path file = inputs.csv().file();
              Path root = Files.createDirectories(bench.scratch("uploads"));
              try {
                return serving(root, server -> alone("put", file, server));
              } finally {
                Folders.remove(root);
              }
            },
            MARK)
        .alsoAgainst(
            "Waybill, to a local file",
            bench.onFiles("target.csv", "%s", inputs::parquet, bench.loadFiles()));
  }

  private Measurement alone(String direction, Path file, SftpServer server) throws Exception {
    return bench.library(
        StreamAlone.class, direction, file.toString(), String.valueOf(server.port()));
  }

  private Measurement serving(Path root, ServerStep step) throws Exception {
    Path knownHosts = bench.scratch("known_hosts").toAbsolutePath();
    try (SftpServer server =
        new SftpServer(
            root.toAbsolutePath(),
            knownHosts,
            new SftpSubsystemFactory(),
            SftpServer.newKey("EC"))) {
      return step.run(server);
    } finally {
      Files.deleteIfExists(knownHosts);
    }
  }
}
