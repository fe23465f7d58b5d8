package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.run.Resources;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a command may use of the machine, and the zone that it works in. */
public final class RunOptions {
  @Option(
      names = "--jobs",
      paramLabel = "N",
      converter = Converters.ToCount.class,
      description = "Threads or connections. Default: the cores.")
  @Nullable Integer jobs;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Converters.ToBytes.class,
      description = "Such as 512MB. Default: half the machine's, up to 4GB.")
  @Nullable Long memory;

  @Option(
      names = "--temp-dir",
      paramLabel = "FOLDER",
      description = "Where scratch files go. Default: $TMPDIR.")
  @Nullable Path tempDir;

  @Option(
      names = "--temp-limit",
      paramLabel = "SIZE",
      converter = Converters.ToBytes.class,
      description = "The most scratch space to use. Default: no limit.")
  @Nullable Long tempLimit;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      converter = Converters.ToZone.class,
      description = "For times that need a zone. Default: UTC.")
  @Nullable ZoneId timeZone;

  public Resources resources() {
    return Resources.of(jobs, memory, tempDir, timeZone);
  }

  public void applyTo(Load load) {
    Optional.ofNullable(jobs).ifPresent(load::jobs);
    Optional.ofNullable(memory).ifPresent(load::memory);
    Optional.ofNullable(tempDir).ifPresent(load::tempDir);
    Optional.ofNullable(tempLimit).ifPresent(load::tempLimit);
    Optional.ofNullable(timeZone).ifPresent(load::timeZone);
  }
}
