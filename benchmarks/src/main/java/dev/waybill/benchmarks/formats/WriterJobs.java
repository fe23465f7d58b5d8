package dev.waybill.benchmarks.formats;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Shape;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Parquet to xlsx, to Arrow and into a pipe, against each format's library alone. */
public record WriterJobs(Bench bench) {
  private static final Job.Mark MARK = new Job.Mark.Ratio(1.5);

  /** As parts of three million rows. A sheet holds a million. */
  private static final double SMALL = 1.0 / 60;

  private static final double FULL_SHEET = 1.0 / 3;

  public List<Job> jobs() {
    return List.of(
        toFile("Formats, small: writing xlsx", SMALL, "xlsx", "fastexcel"),
        toFile("Formats, large: writing xlsx", FULL_SHEET, "xlsx", "fastexcel"),
        toFile("Formats, small: writing an Arrow file", SMALL, "arrow", "Arrow's writer"),
        toFile("Formats, large: writing an Arrow file", 1, "arrow", "Arrow's writer"),
        toPipe("Formats, small: writing Arrow into a pipe", SMALL),
        toPipe("Formats, large: writing Arrow into a pipe", 1));
  }

  private Job toFile(String name, double share, String extension, String library) {
    return Job.against(
        name,
        trial(share, extension, bench.loadFiles()),
        library,
        trial(share, extension, (input, file) -> Measurement.of(plain(input, file.toString()))),
        MARK);
  }

  private Job toPipe(String name, double share) {
    return Job.against(
        name,
        trial(
            share,
            "arrows",
            (input, file) ->
                piped(bench.command(input.file().toString(), "-", "--to-format", "arrow"), file)),
        "Arrow's writer",
        trial(share, "arrows", (input, file) -> piped(plain(input, "-"), file)),
        MARK);
  }

  private List<String> plain(Input input, String target) throws URISyntaxException {
    return bench.libraryCommand(PlainWriters.class, "FROM " + input.literal(), target);
  }

  private static Measurement piped(List<String> command, Path file) throws Exception {
    List<String> piped =
        new ArrayList<>(List.of("sh", "-c", "\"$@\" | cat > \"$0\"", file.toString()));
    piped.addAll(command);
    return Measurement.of(piped);
  }

  /** DuckDB reads neither format, so the checksum is taken of a copy in Parquet. */
  private Job.Trial trial(double share, String extension, Bench.Step<Path> step) {
    Path file = bench.scratch("written." + extension);
    return bench.onParquet(
        () -> bench.inputs().times(share).parquet(Shape.MIXED),
        (input, copy) -> {
          Files.deleteIfExists(file);
          Measurement measurement = step.run(input, file);
          bench.load(file.toString(), copy.toString());
          Files.delete(file);
          return measurement;
        });
  }
}
