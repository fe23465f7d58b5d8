package dev.waybill.cli;

import picocli.CommandLine.Option;

/** How much is said. Each command adds the forms that its own result can take. */
class OutputOptions {
  @Option(names = "--quiet", description = "No progress, notices or summary.")
  boolean quiet;

  /** {@link Main} looks for this one itself. */
  @Option(names = "--debug", description = "Add a stack trace to a failure's message.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
