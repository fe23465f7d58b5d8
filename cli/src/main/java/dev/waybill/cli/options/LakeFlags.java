package dev.waybill.cli.options;

import dev.waybill.api.options.LakeOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What is particular to a lake. */
public final class LakeFlags extends LakeReadingFlags {
  @Option(names = "--author", paramLabel = "NAME", description = "Who makes the snapshot.")
  public @Nullable String author;

  @Option(names = "--message", paramLabel = "TEXT", description = "Why the snapshot is made.")
  public @Nullable String message;

  @Override
  public LakeOptions options() {
    return new LakeOptions(dataPath, author, message, at);
  }
}
