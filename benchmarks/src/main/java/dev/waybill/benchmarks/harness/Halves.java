package dev.waybill.benchmarks.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** An input in two files, ready for two {@code psql \copy} at once. */
public record Halves(Path first, Path second, String format) {
  /** Two streams of ready-made binary COPY: the least that the server needs to take the rows. */
  public static Job.Trial binaryTrial(Bench bench, Input.Maker csv) {
    return () -> ofBinary(csv.make(), bench.postgres()).trial(bench, csv).run();
  }

  public static Job.Trial csvTrial(Bench bench, Input.Maker csv) {
    return () -> ofCsv(csv.make()).trial(bench, csv).run();
  }

  /** Cuts a CSV file at the first record's end past its middle, and drops its header. */
  private static Halves ofCsv(Input csv) throws IOException {
    Halves halves = beside(csv, "csv");
    if (!Files.exists(halves.second)) {
      long middle = endOfRecord(csv.file(), Files.size(csv.file()) / 2);
      copy(csv.file(), endOfRecord(csv.file(), 0), middle, halves.first);
      copy(csv.file(), middle, Files.size(csv.file()), halves.second);
    }
    return halves;
  }

  /** The same rows as the server sends them in binary COPY. */
  private static Halves ofBinary(Input csv, Postgres server) throws Exception {
    Halves halves = beside(csv, "binary");
    if (!Files.exists(halves.second)) {
      Halves text = ofCsv(csv);
      Path draft = draft(halves.second);
      server.psql(
          csv.shape().createTable,
          text.copy("FROM", text.first),
          halves.copy("TO", halves.first),
          "TRUNCATE lineitem",
          text.copy("FROM", text.second),
          halves.copy("TO", draft),
          "DROP TABLE lineitem");
      Files.move(draft, halves.second);
    }
    return halves;
  }

  /** Loads both into the empty table. The pipe between the two only starts them together. */
  private Job.Trial trial(Bench bench, Input.Maker csv) {
    return bench.onPostgres(
        csv,
        Bench.Table.EMPTY,
        (input, server) ->
            Measurement.ofPipeline(
                List.of(
                    server.psqlCommand(server.url(), copy("FROM", first)),
                    server.psqlCommand(server.url(), copy("FROM", second)))));
  }

  private String copy(String direction, Path file) {
    return "\\copy lineitem %s %s (FORMAT %s)".formatted(direction, Input.literal(file), format);
  }

  private static Halves beside(Input csv, String format) {
    return new Halves(
        Path.of(csv.file() + ".1." + format), Path.of(csv.file() + ".2." + format), format);
  }

  private static long endOfRecord(Path file, long after) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] buffer = new byte[1 << 16];
      boolean quoted = false;
      long position = 0;
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        for (int i = 0; i < count; i++) {
          quoted ^= buffer[i] == '"';
          if (++position > after && buffer[i] == '\n' && !quoted) {
            return position;
          }
        }
      }
      return position;
    }
  }

  private static void copy(Path file, long from, long to, Path half) throws IOException {
    try (FileChannel in = FileChannel.open(file);
        OutputStream out = Files.newOutputStream(draft(half))) {
      for (long at = from; at < to; ) {
        at += in.transferTo(at, to - at, Channels.newChannel(out));
      }
    }
    Files.move(draft(half), half, StandardCopyOption.REPLACE_EXISTING);
  }

  /** A file gets its name when it is complete. */
  private static Path draft(Path file) {
    return Path.of(file + ".new");
  }
}
