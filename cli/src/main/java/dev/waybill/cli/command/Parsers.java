package dev.waybill.cli.command;

import java.util.List;
import picocli.CommandLine;

/** The rules by which every command line is parsed. */
public final class Parsers {
  private Parsers() {}

  public static CommandLine of(Object command) {
    return configure(new CommandLine(command));
  }

  /** Call it once the subcommands are added, as later ones do not get these settings. */
  public static CommandLine configure(CommandLine parser) {
    return parser
        // A file's name may start with "@".
        .setExpandAtFiles(false)
        .setSeparator("=")
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(30);
  }

  /** Gives a command arguments that a program, not a user, has put together. */
  static <T> T filled(T command, List<String> arguments) {
    of(command)
        // Their values are never options, whatever they look like.
        .setAllowOptionsAsOptionParameters(true)
        .parseArgs(arguments.toArray(String[]::new));
    return command;
  }
}
