package dev.waybill.cli.options;

import dev.waybill.api.options.LakeOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which snapshot of a lake to read, and where its files are. */
public class LakeReadingFlags {
  @Option(
      names = "--data-path",
      paramLabel = "LOCATION",
      description =
          "The folder or object store of the lake's files. Default: beside a catalog file.")
  @Nullable String dataPath;

  @Option(
      names = "--at",
      paramLabel = "SNAPSHOT",
      description = "Read this snapshot, given by number or time.")
  public @Nullable String at;

  public LakeOptions options() {
    return new LakeOptions(dataPath, null, null, at);
  }
}
