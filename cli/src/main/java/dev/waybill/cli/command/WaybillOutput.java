package dev.waybill.cli.command;

import static java.util.stream.Collectors.partitioningBy;

import dev.waybill.JsonWaybill;
import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.output.ProgressBar;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.output.TextWaybill;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The options for printing a waybill, and the printing. */
public final class WaybillOutput extends ConsoleOptions {
  /** How a notice begins that the first table carries for all. */
  private static final String OF_WHOLE_LOAD = "the load ";

  private static final int MOST_REMEMBERED = 10_000;

  @Option(names = "--json", description = "Print the waybill, or the failure, as JSON.")
  boolean json;

  /** Runs a load, and prints its waybill. */
  void run(Load load, Terminal terminal) {
    Waybill waybill;
    try (ProgressBar bar = new ProgressBar(terminal)) {
      if (terminal.isInteractive() && !quiet) {
        load.onProgress(bar);
      }
      waybill = load.run();
    }
    print(waybill, terminal);
  }

  void print(Waybill waybill, Terminal terminal) {
    boolean committed = waybill.status() != Waybill.Status.DRY_RUN;
    try {
      if (json) {
        terminal.print(JsonWaybill.of(waybill));
      } else if (!quiet || !committed) {
        terminal.print(TextWaybill.of(waybill));
      }
    } catch (LoadException e) {
      if (!committed) {
        throw e;
      }
      // A failing exit status would make a script load the same rows again.
      terminal.tell("waybill: the load is committed, but its waybill could not be printed");
    }
    for (TableReport table : quiet ? List.<TableReport>of() : waybill.tables()) {
      Map<Boolean, List<String>> notices =
          table.notices().stream()
              .collect(partitioningBy(notice -> notice.startsWith(OF_WHOLE_LOAD)));
      terminal.tellNotices("", notices.getOrDefault(true, List.of()));
      terminal.tellNotices(
          waybill.tables().size() > 1 ? table.name() + ": " : "",
          notices.getOrDefault(false, List.of()));
    }
  }

  /** Prints a line for each commit, and each notice once. */
  Consumer<Waybill> lines(Terminal terminal) {
    Set<String> told = new HashSet<>();
    return waybill -> {
      if (json || !quiet) {
        terminal.print(json ? JsonWaybill.of(waybill) : TextWaybill.line(waybill));
      }
      List<String> notices =
          waybill.tables().stream()
              .flatMap(
                  table -> table.notices().stream().map(notice -> table.name() + ": " + notice))
              .toList();
      if (!quiet) {
        terminal.tellNotices(
            "", notices.stream().filter(notice -> !told.contains(notice)).toList());
      }
      if (told.size() > MOST_REMEMBERED) {
        told.clear();
      }
      told.addAll(notices);
    };
  }

  /** Prints each failure of a load that will run again. */
  Consumer<LoadException> failures(Terminal terminal) {
    return failure -> {
      terminal.tell("waybill: %s (the next run will try again)".formatted(failure.getMessage()));
      if (json) {
        terminal.print(JsonWaybill.ofFailure(failure.code(), failure.getMessage()));
      }
    };
  }

  void hint(String text, Terminal terminal) {
    if (!quiet) {
      terminal.tellNotices("", List.of(text));
    }
  }

  void printDropped(List<String> removed, Terminal terminal) {
    if (json) {
      terminal.print(JsonWaybill.ofDropped(removed));
    } else if (!quiet) {
      terminal.print(
          Texts.printable(
                  removed.isEmpty() ? "Nothing to remove" : "Removed " + String.join(", ", removed))
              + "\n");
    }
  }
}
