package dev.waybill.cli;

import dev.waybill.JsonWaybill;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.net.Watchdog;
import dev.waybill.cli.command.CommandErrors;
import dev.waybill.cli.command.ReportedFailure;
import dev.waybill.cli.command.Subcommand;
import dev.waybill.cli.output.Terminal;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs a command line, and turns whatever goes wrong into one message and an exit status. */
public final class Main {
  /** What a shell reports of a program that a closed pipe has ended: 128 and SIGPIPE's number. */
  private static final int BROKEN_PIPE_STATUS = 141;

  private final List<String> arguments;
  private final Terminal terminal;
  private final Cancellation cancellation;

  private Main(List<String> arguments, Terminal terminal, Cancellation cancellation) {
    this.arguments = arguments;
    this.terminal = terminal;
    this.cancellation = cancellation;
  }

  public static void main(String[] arguments) {
    // No option has these types, and picocli would load a class for each.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    WarmUp warmUp = WarmUp.start(List.of(arguments));
    System.setIn(Terminal.closableInput());
    Terminal terminal = Terminal.ofProcess();
    Watchdog.tellTo(line -> terminal.tell("waybill: " + line));
    Cancellation cancellation = new Cancellation();
    Signals signals = Signals.cancelling(cancellation, terminal);
    int status = ErrorCode.Category.BUG.exitStatus();
    try {
      status = run(List.of(arguments), terminal, cancellation);
    } finally {
      warmUp.await();
      signals.exit(status);
    }
  }

  /** Runs a command line in this process, and returns its exit status. */
  public static int run(List<String> arguments, Terminal terminal, Cancellation cancellation) {
    Main main = new Main(arguments, terminal, cancellation);
    // Even a failure to parse the arguments must not reach the reader of the rows.
    if (arguments.contains("--to=-")
        || Collections.indexOfSubList(arguments, List.of("--to", "-")) >= 0) {
      terminal.reserveOutput();
    }
    try {
      execute(arguments, terminal, cancellation);
      return 0;
    } catch (RuntimeException | Error e) {
      return main.report(e);
    }
  }

  static void execute(List<String> arguments, Terminal terminal, Cancellation cancellation) {
    CommandLine root = WaybillCommand.parser(arguments);
    ParseResult parsed = root.parseArgs(arguments.toArray(String[]::new));
    ParseResult last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    if (last.isUsageHelpRequested() || parsed.isUsageHelpRequested() || arguments.isEmpty()) {
      // As in "waybill load --help text" and "waybill --help query".
      int count = arguments.size();
      if (count > 1
          && WaybillCommand.isHelpOption(arguments.get(count - 2))
          && arguments.get(count - 1).matches("[a-z]+")) {
        HelpCommand.explain(arguments.get(count - 1), terminal, cancellation);
      } else {
        terminal.print(HelpPages.of(last.commandSpec().commandLine()));
      }
    } else if (parsed.isVersionHelpRequested()) {
      terminal.print("waybill " + WaybillCommand.version() + "\n");
    } else if (last.commandSpec().userObject() instanceof Subcommand command) {
      command.run(terminal, cancellation);
    } else {
      throw new ParameterException(root, "name a command");
    }
  }

  private int report(Throwable thrown) {
    if (thrown instanceof Terminal.ReaderGoneException) {
      return 0;
    }
    if (terminal.isReaderOfRowsGone()) {
      return BROKEN_PIPE_STATUS;
    }
    if (thrown instanceof ReportedFailure reported) {
      return reported.exitStatus();
    }
    Secrets secrets = Secrets.in(arguments);
    LoadException failure = CommandErrors.explain(thrown, cancellation);
    String message = secrets.redact(failure.getMessage());
    terminal.tell("waybill: " + message);
    // Read from the arguments, since these two also hold when the others cannot be parsed.
    if (arguments.contains("--debug")) {
      secrets.redact(CommandErrors.trace(thrown)).lines().forEach(terminal::tell);
    }
    if (arguments.contains("--json")) {
      try {
        terminal.write(JsonWaybill.ofFailure(failure.code(), message));
      } catch (IOException e) {
        // The message and the exit status already report the failure.
      }
    }
    return failure.code().category().exitStatus();
  }
}
