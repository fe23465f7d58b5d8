package dev.waybill.cli.options;

import picocli.CommandLine.Option;

/** How much a command prints. Each command adds its own output formats in a subclass. */
public class ConsoleOptions {
  @Option(names = "--quiet", description = "No progress, notices or summary.")
  public boolean quiet;

  /** {@link Main} looks for this one itself. */
  @Option(names = "--debug", description = "Add a stack trace to a failure's message.")
  public boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
