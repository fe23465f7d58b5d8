package dev.waybill.cli;

import dev.waybill.api.options.LakeOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What is particular to a lake. */
final class LakeFlags extends LakeReadingFlags {
  @Option(names = "--author", paramLabel = "NAME", description = "Who makes the snapshot.")
  @Nullable String author;

  @Option(names = "--message", paramLabel = "TEXT", description = "Why the snapshot is made.")
  @Nullable String message;

  @Override
  LakeOptions options() {
    return new LakeOptions(dataPath, author, message, at);
  }
}
