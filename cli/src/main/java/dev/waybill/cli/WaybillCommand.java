package dev.waybill.cli;

import dev.waybill.cli.command.HistoryCommand;
import dev.waybill.cli.command.LakeCommand;
import dev.waybill.cli.command.LoadCommand;
import dev.waybill.cli.command.MigrateCommand;
import dev.waybill.cli.command.Parsers;
import dev.waybill.cli.command.QueryCommand;
import dev.waybill.cli.command.ReplayCommand;
import dev.waybill.cli.command.RunCommand;
import dev.waybill.cli.command.StateCommand;
import dev.waybill.cli.command.Subcommand;
import dev.waybill.cli.command.SyncCommand;
import dev.waybill.cli.command.VerifyCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The top of the command line: the built-in commands, and those that other modules add. */
@Command(
    name = "waybill",
    header = {
      "Examples:",
      "  waybill load orders.csv",
      "  waybill load 'exports/*.parquet' --to postgresql://ann@localhost/shop",
      "  waybill sync postgresql://ann@localhost/shop --to copy.duckdb",
      "  waybill migrate sqlite:app.db --to postgresql://ann@localhost/app",
      "  waybill query 'SELECT count(*) FROM orders'",
      ""
    },
    customSynopsis = "waybill COMMAND [OPTION...]",
    description = {"Loads bulk data: exact, all or nothing, accounted for and bounded.", ""},
    commandListHeading = "%nCommands:%n",
    footer = {
      "",
      "waybill COMMAND --help lists a command's options. The manual is in docs/.",
      "For completion in bash or zsh, source the archive's completion/waybill.sh."
    })
public final class WaybillCommand {
  private static final List<String> BUILT_IN =
      List.of(
          "load", "sync", "migrate", "query", "verify", "run", "history", "state", "replay",
          "lake");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  static boolean isHelpOption(String argument) {
    return argument.equals("--help") || argument.equals("-h");
  }

  /** The names of all commands, in the order of the help. */
  static List<String> names() {
    return List.copyOf(parser(List.of()).getSubcommands().keySet());
  }

  /** Knows only the command that the arguments name, if any: each takes time to build. */
  public static CommandLine parser(List<String> arguments) {
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    CommandLine parser = new CommandLine(new WaybillCommand());
    if (BUILT_IN.contains(first)) {
      return Parsers.configure(parser.addSubcommand(builtIn(first)));
    }
    List<CommandLine> added = new ArrayList<>();
    for (Subcommand each :
        ServiceLoader.load(Subcommand.class, Subcommand.class.getClassLoader())) {
      CommandLine command = new CommandLine(each);
      if (command.getCommandName().equals(first)) {
        return Parsers.configure(parser.addSubcommand(command));
      }
      added.add(command);
    }
    BUILT_IN.forEach(name -> parser.addSubcommand(builtIn(name)));
    added.forEach(parser::addSubcommand);
    return Parsers.configure(parser.addSubcommand(new HelpCommand()));
  }

  private static CommandLine builtIn(String name) {
    return switch (name) {
      case "load" -> new CommandLine(new LoadCommand());
      // SQL may start with "--", a comment.
      case "query" ->
          new CommandLine(new QueryCommand()).setUnmatchedOptionsArePositionalParams(true);
      case "sync" -> new CommandLine(new SyncCommand());
      case "migrate" -> new CommandLine(new MigrateCommand());
      case "state" -> new CommandLine(new StateCommand());
      case "replay" -> new CommandLine(new ReplayCommand());
      case "verify" -> new CommandLine(new VerifyCommand());
      case "run" -> new CommandLine(new RunCommand());
      case "history" -> new CommandLine(new HistoryCommand());
      case "lake" -> new CommandLine(new LakeCommand());
      default -> throw new IllegalArgumentException(name);
    };
  }

  public static String version() {
    return Objects.requireNonNullElse(
        WaybillCommand.class.getPackage().getImplementationVersion(), "(not packaged)");
  }
}
