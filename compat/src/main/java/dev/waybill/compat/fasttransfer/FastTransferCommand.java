package dev.waybill.compat.fasttransfer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.cli.WaybillCommand;
import dev.waybill.cli.command.CommandErrors;
import dev.waybill.cli.command.ReportedFailure;
import dev.waybill.cli.output.Terminal;
import dev.waybill.compat.ForeignCommand;
import dev.waybill.compat.fasttransfer.ConsoleLog.Level;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;

/** {@code waybill fasttransfer}. */
@Command(
    name = "fasttransfer",
    description = "Run a FastTransfer command line.",
    preprocessor = ForeignCommand.Unparsed.class)
public final class FastTransferCommand extends ForeignCommand {
  private static final String EXAMPLES =
      """
      Examples:
        waybill fasttransfer -c duckdbstream -i :memory: -q "FROM 'orders.csv'" \\
          -C pgcopy -I localhost:5432 -U ann -D shop -S public -T orders -L Truncate

      Usage: waybill fasttransfer FLAG...
      Run a FastTransfer command line. Long flags and choices may be in any case.

      """;

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    long started = System.nanoTime();
    ConsoleLog log = null;
    UnaryOperator<String> redact = UnaryOperator.identity();
    try {
      FastTransferFlags flags = new FastTransferFlags(arguments());
      if (arguments().isEmpty() || flags.has(Flag.HELP) || flags.has(Flag.VERSION)) {
        terminal.print(
            flags.has(Flag.VERSION) ? "waybill " + WaybillCommand.version() + "\n" : help());
        return;
      }
      log = new ConsoleLog(terminal, flags);
      TranslatedLoad translation = new TranslatedLoad(flags, HostEnvironment.current());
      redact = translation::redact;
      if (flags.has(Flag.PRINT_COMMAND)) {
        translation.arguments().toLoad().validate();
        terminal.tellNotices("", translation.warnings());
        if (translation.arguments().isPrintedInPart()) {
          terminal.tellNotices(
              "",
              List.of("*** hides what may be a secret; put it back before you run the command"));
        }
        terminal.print(translation.arguments() + "\n");
      } else {
        transfer(translation, log, cancellation);
        long total = Duration.ofNanos(System.nanoTime() - started).toMillis();
        log.write(Level.INFORMATION, "Total time : Elapsed=" + total + " ms");
      }
    } catch (Terminal.ReaderGoneException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      log = log != null ? log : new ConsoleLog(terminal, new FastTransferFlags(List.of()));
      LoadException failure = CommandErrors.explain(e, cancellation);
      String message = redact.apply(requireNonNull(failure.getMessage()));
      log.write(Level.ERROR, message);
      if (log.shows(Level.DEBUG)) {
        redact.apply(CommandErrors.trace(e)).lines().forEach(terminal::tell);
      }
      // Wrappers look in the log, and schedulers on standard error. A screen shows both.
      if (!terminal.isInteractive()) {
        terminal.tell("waybill: " + message);
      }
      throw new ReportedFailure(failure.code());
    }
  }

  private static String help() {
    return Arrays.stream(Flag.values()).map(Flag::helpLine).collect(joining("\n", EXAMPLES, "\n"));
  }

  private static void transfer(
      TranslatedLoad translation, ConsoleLog log, Cancellation cancellation) {
    translation.warnings().forEach(warning -> log.write(Level.WARNING, warning));
    if (log.shows(Level.DEBUG)) {
      log.write(Level.DEBUG, translation.arguments().toString());
    }
    Waybill waybill = translation.arguments().toLoad().cancellation(cancellation).run();
    TableReport table = waybill.tables().get(0);
    table.decisions().forEach(decision -> log.write(Level.DEBUG, decision));
    table.notices().forEach(notice -> log.write(Level.WARNING, notice));
    table
        .skipped()
        .forEach((kind, rows) -> log.write(Level.INFORMATION, "Skipped (" + kind + ") : " + rows));
    int columns = table.columns().size();
    for (String line :
        List.of(
            "Total rows : " + table.rowsLoaded(),
            "Total columns : " + columns,
            "Total cells : " + table.rowsLoaded() * columns,
            // Older wrappers know only this spelling, and newer ones may know only the next.
            "Transfert time : Elapsed=" + waybill.elapsed().toMillis() + " ms",
            "Transfer time : Elapsed=" + waybill.elapsed().toMillis() + " ms")) {
      log.write(Level.INFORMATION, line);
    }
  }
}
